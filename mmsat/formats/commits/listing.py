"""What a commit log tells of its events: the instructions behind them, and between them."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from mmsat.buffers import Buffer
from mmsat.kinds import DIFFERS, READ, WRITE, Dependency
from mmsat.riscv import Flow, flow
from mmsat.riscv.decoding import decode
from mmsat.riscv.disassembly import disassemble
from mmsat.trace import Trace
from mmsat.trace.wording import Wording

_EVENT_COLUMNS = ("kind", "thread", "location", "loaded", "stored", "line")
_FARTHEST = 200_000  # lines to search for the instructions that carry a dependency

_Path = tuple[int, "_Path"] | None
"""Lines as a linked list."""


class Listing(Wording):
    """Disassembles a line when it is asked for.

    Attributes:
        columns: those of `Sites`, and the trace's.
        files: the name of each file, and how many lines came before it.
    """

    def __init__(self, trace: Trace, sites: dict[str, Buffer], files: list[tuple[str, int]]):
        self.columns: dict[str, Any] = sites | {key: getattr(trace, key) for key in _EVENT_COLUMNS}
        self.harts: Sequence[str] = trace.threads
        assert trace.layout is not None
        self.addresses = trace.layout.address
        self.files = files

    def comment(self, event: int) -> str:
        return self._instruction(self.columns["line"][event])

    def carriers(self, source_line: int, line: int, dependency: int) -> list[tuple[int, str]]:
        """Walks back from the event, and follows each register to the instruction that wrote it."""
        threads, own = self.columns["threads"], self._flow(line)
        operands = {own.address if dependency == Dependency.ADDR else own.data}
        if (
            not own.address and not own.result
        ):  # a relay, which stands for the instruction's sources
            operands = {source for _, sources in own.carried for source in sources}
        wanted: dict[int, _Path] = {} if dependency == Dependency.CTRL else dict.fromkeys(operands)
        for at in range(line - 1, max(source_line, line - _FARTHEST), -1):
            if threads[at - 1] == threads[line - 1]:
                earlier = self._flow(at)
                wanted.pop(earlier.result, None)
                passed = [(wanted.pop(to), by) for to, by in earlier.carried if to in wanted]
                passed += [(None, earlier.control)] * (dependency == Dependency.CTRL)
                wanted |= {source: (at, path) for path, sources in passed for source in sources}
        first = self._flow(source_line)
        results = [first.result] if first.result else [to for to, _ in first.carried]
        path = next((wanted[each] for each in results if each in wanted), None)
        lines = []
        while path is not None and line - source_line <= _FARTHEST:
            at, path = path
            lines.append((at, self._instruction(at)))
        return lines

    def unexplained(self, read: int) -> str:
        """A value that no hart wrote may be the initial one, but only one such value can."""
        import numpy as np

        kind, thread, location, loaded, stored, _ = (
            np.asarray(self.columns[key]) for key in _EVENT_COLUMNS
        )
        here = np.flatnonzero(location == location[read])
        writes = here[kind[here] & WRITE != 0]
        reads = here[kind[here] & (READ | DIFFERS) == READ]
        unwritten = reads[~np.isin(loaded[reads], stored[writes])]
        overwritten = ((writes < read) & (thread[writes] == thread[read])).any()
        if read not in unwritten or not (overwritten or (loaded[unwritten] != loaded[read]).any()):
            return ""
        address = self.addresses[int(location[read])] % 2**64
        option = f"--ignore {address & -8:#x}+8"
        return f"If a device or the host writes {address:#x}, leave it out with {option}."

    def _instruction(self, line: int) -> str:
        word, xlen, pc = self._site(line)
        hart = self.harts[self.columns["threads"][line - 1]]
        text = f"hart {hart}, pc {pc:#x}: {disassemble(word, xlen, pc)}"
        if len(self.files) == 1:
            return text
        file, before = self.files[bisect_left(self.files, line, key=lambda each: each[1]) - 1]
        return f"{text} ({file}:{line - before})"

    def _flow(self, line: int) -> Flow:
        return _flow_of(*self._site(line)[:2])

    def _site(self, line: int) -> tuple[int, int, int]:
        site = self.columns["sites"][line - 1]
        xlen, word = divmod(self.columns["words"][self.columns["codes"][site]], 2**32)
        return word, xlen, self.columns["pcs"][site] % 2**64

    def __getstate__(self) -> dict[str, Any]:
        views = {key: memoryview(column) for key, column in self.columns.items()}
        columns = {key: array(view.format, view.tobytes()) for key, view in views.items()}
        return vars(self) | {"columns": columns}


@lru_cache(maxsize=4096)
def _flow_of(word: int, xlen: int) -> Flow:
    instruction = decode(word, xlen)
    return flow(instruction) if instruction else Flow()
