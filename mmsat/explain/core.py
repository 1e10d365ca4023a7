"""A core: lines of a trace that are inconsistent on their own."""

from collections import defaultdict
from contextlib import suppress
from itertools import chain
from time import monotonic
from typing import NamedTuple

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.errors import ConsistentError, UndecidedError
from mmsat.evidence import Conflict
from mmsat.explain.axioms.surroundings import holds_of_whole
from mmsat.explain.context import missing_context
from mmsat.explain.guesses import guesses
from mmsat.explain.piece import Piece, count_writes, whole, with_sources
from mmsat.explain.proof import Chain, Proof, Split
from mmsat.explain.prover import MAX_EVENTS, prove
from mmsat.explain.shrink import Shrinker
from mmsat.explain.taken import Taken, as_taken
from mmsat.kinds import ACCESS, DIFFERS, NO_SOURCE, READ
from mmsat.model.syntax import Model
from mmsat.sorts import RELAYS
from mmsat.trace import Trace

MAX_LINES = 20  # that are blamed

_SHORT = 100  # events; a longer core is not proved while there is shrinking to do


class Core(NamedTuple):
    """Every read in a core keeps all of its possible sources.

    Attributes:
        trace: the core alone, with each relaxed read-modify-write as its write.
        events: for each of its events, the index in the whole trace.
        taken: the core as the model takes it, which is what a proof speaks of.
        lines: its events, and the `init`, `final` and pin lines that it needs.
        minimal: no line can go, as far as could be decided in the time.
        suspects: the events of the whole trace that the backend failed at.
    """

    trace: Trace
    events: list[int]
    taken: Taken
    lines: list[int]
    relaxed_lines: list[int]
    minimal: bool
    suspects: set[int]


def is_short(part: Trace, lines: list[int]) -> bool:
    """A line may hold many operations. Those of a sized access or a transaction read as one."""
    as_one = part.transactional or part.layout is not None
    shown = len(without_relays(part, lines))
    return shown <= MAX_LINES and (as_one or part.size - (len(lines) - shown) <= MAX_LINES)


def without_relays(part: Trace, lines: list[int]) -> list[int]:
    """A relay stands for a register. It is told as part of a dependency, and is not to blame."""
    if not part.sorts & RELAYS:
        return lines
    kept = {part.line[e] for e in range(part.size) if not RELAYS >> part.sort[e] & 1}
    return sorted(kept.union(set(lines).difference(buffers.to_list(part.line))))


def suspects_of(trace: Trace, conflict: Conflict, shrinker: Shrinker) -> set[int]:
    if conflict.suspects is None:
        conflict = shrinker.refute(trace) or conflict
    return set(conflict.suspects() if conflict.suspects else ())


def find_core(trace: Trace, model: Model, suspects: set[int], seconds: float) -> Core:
    shrinker = Shrinker(model, seconds)
    core = _core_of(_shrink(trace, suspects, shrinker), suspects, shrinker)
    if model.axioms and core.trace.size <= _SHORT and _misleads(core, trace, shrinker):
        return _Wary(shrinker, suspects).core(trace)
    return core


def prove_core(core: Core, whole: Trace, model: Model, budget: Budget) -> Proof | None:
    """A short proof, if there is one and it holds of the whole trace too."""
    proof = prove(core.taken.trace, model, budget)
    if proof is None or not model.axioms:
        return proof
    with suppress(UndecidedError):
        return proof if holds_of_whole(proof, core.taken, whole, model, budget) else None
    return None


def _misleads(core: Core, whole: Trace, shrinker: Shrinker) -> bool:
    """Whether it fails for a reason of its own, or no longer fails with its context."""
    model, budget = shrinker.model, shrinker.trial()
    try:
        proof = prove(core.taken.trace, model, budget)
        return proof is not None and not holds_of_whole(proof, core.taken, whole, model, budget)
    except (ConsistentError, UndecidedError) as error:
        return isinstance(error, ConsistentError)


class _Wary(Shrinker):
    """Keeps a change only if the rest has a proof that holds of the whole trace. That is slower."""

    def __init__(self, plain: Shrinker, suspects: set[int]) -> None:
        super().__init__(plain.model, max(plain.last_deadline - monotonic(), 0))
        self.suspects = suspects

    def core(self, trace: Trace) -> Core:
        for piece in chain(guesses(trace, self.model, self.suspects), [whole(trace)]):
            if self.will_do(piece):
                return _core_of(self.minimize(piece), self.suspects, self)
        self.certain = False
        return _core_of(piece, self.suspects, self)

    def will_do(self, piece: Piece) -> bool:
        if len(piece.items) > MAX_EVENTS or not super().will_do(piece):
            return False
        core = _core_of(piece, self.suspects, self)
        with suppress(ConsistentError):
            return prove_core(core, piece.trace, self.model, self.trial()) is not None
        return False


def _shrink(trace: Trace, suspects: set[int], shrinker: Shrinker) -> Piece:
    for guess in guesses(trace, shrinker.model, suspects):
        if piece := shrinker.minimize_if_refuted(guess):
            return shrinker.tighten(piece)
        if not shrinker.has_time():
            break
    return shrinker.minimize(whole(trace))


def _core_of(piece: Piece, suspects: set[int], shrinker: Shrinker) -> Core:
    trace, core = piece.trace, _bare_core(piece, suspects, shrinker)
    if context := missing_context(trace, shrinker.model, core.trace, core.events):
        relaxed = piece.relaxed.union(e for e in context if trace.kind[e] & ACCESS == ACCESS)
        return _bare_core(with_sources(trace, piece.items + context, relaxed), suspects, shrinker)
    return core


def _bare_core(piece: Piece, suspects: set[int], shrinker: Shrinker) -> Core:
    trace, part = piece.trace, piece.subtrace()
    if len(part.pin):
        _drop_idle_pins(trace, part, shrinker)
        _drop_idle_write_pins(trace, part, piece.events(), shrinker)
    if part.initial_lines:
        part.initial_lines = _initial_lines(part)
    if part.initial_lines and not len(part.unknown_initial) and shrinker.has_time():
        _drop_idle_initials(part, shrinker)
    lines = {*buffers.to_list(part.line), *[final.line for final in part.finals]}
    lines.update(part.pin_lines.values(), part.initial_lines.values())
    relaxed = sorted({trace.line[event] for event in piece.relaxed})
    events = piece.events()
    taken = as_taken(shrinker.model, part, events)
    return Core(part, events, taken, sorted(lines), relaxed, shrinker.certain, suspects)


def _drop_idle_pins(trace: Trace, part: Trace, shrinker: Shrinker) -> None:
    """A pin can go if the read's other possible sources are here already, and none would do."""
    for read in [event for event in part.pin_lines if part.kind[event] & READ]:
        if not shrinker.has_time():
            return
        value = part.location[read], part.loaded[read]
        if count_writes(trace, *value) == count_writes(part, *value):
            source, part.pin[read] = part.pin[read], NO_SOURCE
            if shrinker.refute(part):
                del part.pin_lines[read]
            else:
                part.pin[read] = source


def _drop_idle_write_pins(whole: Trace, part: Trace, events: list[int], shrinker: Shrinker) -> None:
    """Line by line. A list pins many writes, and is kept if it makes the proof a plain one."""
    by_line: dict[int, dict[int, int]] = defaultdict(dict)
    for write, pin in enumerate(part.pin):
        if pin != NO_SOURCE and not part.kind[write] & READ:
            line = whole.wording.pinned_by(events[write]) or part.pin_lines.pop(write, 0)
            by_line[line][write] = pin
    for line, pins in by_line.items():
        for write in pins:
            part.pin[write] = NO_SOURCE
        is_a_list = whole.wording.pinned_by(events[write])
        is_idle = part.size <= _SHORT and shrinker.refute(part)
        if not is_idle or (is_a_list and not _fails_plainly(part, shrinker)):
            for write, pin in pins.items():
                part.pin[write] = pin
            part.pin_lines.update(dict.fromkeys(pins if line else (), line))


def _fails_plainly(part: Trace, shrinker: Shrinker) -> bool:
    """Whether it takes no cases, and no reasoning about what a pin leaves room for."""
    model = shrinker.model
    proof = prove(as_taken(model, part).trace, model, shrinker.trial())
    return not isinstance(proof, Split | Chain | None)


def _initial_lines(part: Trace) -> dict[int, int]:
    """Those of the core's locations."""
    used = {*buffers.to_list(part.location), *(final.location for final in part.finals)}
    return {at: part.initial_lines[at] for at in sorted(used) if at in part.initial_lines}


def _drop_idle_initials(part: Trace, shrinker: Shrinker) -> None:
    """An `init` line stays if something may have seen its value, or could see 0 without it."""
    seen: dict[int, set[tuple[int, bool]]] = defaultdict(set)
    for event in range(part.size):
        if part.kind[event] & READ and not (len(part.pin) and part.pin[event] >= 0):
            seen[part.location[event]].add((part.loaded[event], not part.kind[event] & DIFFERS))
    for final in part.finals:
        seen[final.location].add((final.value, True))
    initial, part.initial = part.initial, buffers.longs(part.location_count)
    memoryview(part.initial)[:] = memoryview(initial)
    for location in list(part.initial_lines):
        was_seen, zero_was_seen = (
            any((value == candidate) == equal for value, equal in seen[location])
            for candidate in (initial[location], 0)
        )
        part.initial[location] = 0
        if initial[location] and (was_seen or (zero_was_seen and not shrinker.refute(part))):
            part.initial[location] = initial[location]
        else:
            del part.initial_lines[location]
