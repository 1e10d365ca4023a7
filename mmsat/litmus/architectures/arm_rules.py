"""Where Arm's model asks what an instruction is, which a trace does not say and `armv8` can't.

Each such rule becomes a dependency, or else a path is refused where it would make a difference.
"""

from collections.abc import Iterator

from mmsat.kinds import ACCESS, READ, WRITE, Mark
from mmsat.litmus.executor import ADDR, DATA, RMW, Action, StuckError, Thread
from mmsat.litmus.terms import second

_ACQUIRING = Mark.ACQUIRE, Mark.ACQUIRE_PC, Mark.ACQ_REL


def feeding_updates(actions: list[Action]) -> set[int]:
    """The updates that the value of the last action, a read, depends on through memory.

    What an atomic other than `SWP` writes depends on what it read, and so do its own readers.
    """
    feeding, read = set(), actions[-1]
    for at in _overlapping_writes(actions, len(actions) - 1):
        write = actions[at]
        if write.kind == ACCESS and write.function is not second:
            if write.cell != read.cell:
                raise StuckError("after an atomic of another size, which is not modelled")
            feeding.add(at)
        elif _bytes(read) <= _bytes(write):
            break
    return feeding


def is_reread(actions: list[Action], read: int) -> bool:
    """Whether the last action reads what `read` did, as in a loop, with no own write between.

    Then all that is ordered before the one is before the other, and a dependency adds nothing.
    """
    first, *between, last = actions[read:]
    writes = any(each.kind & WRITE and each.cell.name == last.cell.name for each in between)
    alike = first.cell == last.cell and first.dependencies.get(ADDR) == last.dependencies.get(ADDR)
    return first.kind == READ and alike and not writes


def audit(thread: Thread) -> None:
    """Raises `StuckError` if no trace can stand for this path."""
    for action in _picked_reads(thread.actions):
        thread.line, thread.text = action.line, action.text
        raise StuckError("with a pick dependency on a CAS, which is not modelled")
    for action in _partly_held_reads(thread.actions):
        thread.line, thread.text = action.line, action.text
        raise StuckError(
            "that only in part reads a dependent or atomic write, which is not modelled"
        )


def _picked_reads(actions: list[Action]) -> Iterator[Action]:
    """A successful `CAS` starts pick dependencies, which order writes but no read."""
    swaps = {at for at, each in enumerate(actions) if each.is_conditional and each.kind == ACCESS}
    picked = set[str]()
    for action in actions if swaps else ():
        address, data = (swaps & action.dependencies.get(kind, set()) for kind in (ADDR, DATA))
        if action.kind & READ and (address or action.cell.name in picked):
            yield action
        if address or data:
            picked.add(action.cell.name)


def _partly_held_reads(actions: list[Action]) -> Iterator[Action]:
    """Arm holds back just the bytes that a read has from its thread's write; `armv8`, all of it."""
    cells = {action.cell for action in actions}
    if len(cells) == len({cell.name for cell in cells}):
        return
    for place, read in enumerate(actions):
        left = _bytes(read)
        for at in _overlapping_writes(actions, place) if read.kind & READ else ():
            write = actions[at]
            if set() < left & _bytes(write) < _bytes(read) and _holds_back(write, read):
                yield read
            left -= _bytes(write)


def _holds_back(write: Action, read: Action) -> bool:
    is_atomic = write.kind == ACCESS or RMW in write.dependencies
    is_dependent = ADDR in write.dependencies or DATA in write.dependencies
    return is_dependent or (is_atomic and read.mark in _ACQUIRING)


def _overlapping_writes(actions: list[Action], read: int) -> Iterator[int]:
    """Those before it, from the latest back."""
    name = actions[read].cell.name
    for at in reversed(range(read)):
        write = actions[at]
        if write.kind & WRITE and write.cell.name == name and _bytes(write) & _bytes(actions[read]):
            yield at


def _bytes(action: Action) -> set[int]:
    return set(range(action.cell.offset, action.cell.offset + action.cell.size))
