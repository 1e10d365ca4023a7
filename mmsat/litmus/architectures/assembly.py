"""Reads the columns of an assembly test by a table of instructions, and runs them."""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from mmsat.errors import InputError
from mmsat.formats.limits import too_many
from mmsat.formats.source import quote
from mmsat.kinds import Mark
from mmsat.litmus.architectures.language import Register
from mmsat.litmus.executor import Code, StuckError, Thread, Word, compute, narrowed
from mmsat.litmus.limits import MAX_INSTRUCTIONS
from mmsat.litmus.memory import Memory
from mmsat.litmus.scanner import NUMBER, Scanner, number, token
from mmsat.litmus.terms import Function

Meaning = Callable[..., Word | None]
"""Takes the thread and the operands. A branch returns its condition; its label is not passed."""

Operand = tuple[str, Callable[[str], Any]]
"""A regular expression, and what to make of its text. That may raise `LookupError`."""

ALWAYS = Word(1)

_LABEL = r"[A-Za-z_.][\w.]*"
_OPERANDS: dict[str, Operand] = {"i": (NUMBER, number), "L": (_LABEL, str)}
_HEADING = token(r"(P\d+(?:\s*\|\s*P\d+)*)\s*;")
_ROW = token(r"(?!(?:locations|filter|forall|exists)\b|[~\s])([^;]*);")
_CELL = re.compile(rf"(?:({_LABEL})\s*:)?\s*(.*)", re.DOTALL)
_PARTS = re.compile(r"((?:lock )?\S+) ?(.*)", re.IGNORECASE)
_PADDING = re.compile(r" (?!\w)|(?<!\w) ")


class _Decoded(NamedTuple):
    meaning: Meaning
    operands: tuple[Any, ...]
    target: str | None


class Assembly:
    """An instruction set.

    Args:
        registers: by each of their names in initial states and conditions, in lower case.
        operands: by the letter that stands for one in a form. `i` is a number and `L` a label.
        audit: looks over each whole path, and raises `StuckError` if no trace can stand for it.
    """

    def __init__(
        self,
        model: str,
        registers: Mapping[str, Register],
        operands: Mapping[str, Operand],
        audit: Code | None = None,
    ) -> None:
        self.model = model
        self._registers = registers
        self._audit = audit
        self._operands = {**_OPERANDS, **operands}
        self._forms: dict[str, list[tuple[str, Meaning]]] = {}
        self._decode = lru_cache(maxsize=4096)(self._decoded)

    def define(self, mnemonic: str, forms: str, meaning: Meaning, **fixed: Any) -> None:
        """`forms` spell the operands, as in `r,i(r)`; `|` parts them. `fixed` go to `meaning`."""
        meaning = partial(meaning, **fixed) if fixed else meaning
        self._forms.setdefault(mnemonic, []).extend((form, meaning) for form in forms.split("|"))

    def register(self, name: str) -> Register | None:
        return self._registers.get(name.lower())

    def key(self, register: Register) -> Hashable:
        return register.rank

    def threads(self, scanner: Scanner, memory: Memory) -> list[Code]:
        names = scanner.expect(_HEADING, "the names of the threads, as in 'P0 | P1 ;'")[1]
        columns = [_Column(scanner.file, self._audit) for _ in names.split("|")]
        if names.replace("|", " ").split() != [f"P{n}" for n in range(len(columns))]:
            raise scanner.error(f"found {quote(names)}, expected P0, P1 and so on, in order")
        while row := scanner.take(_ROW):
            line = scanner.line()
            if len(cells := row[1].split("|")) != len(columns):
                raise scanner.error(f"found {len(cells)} columns, expected {len(columns)}")
            for column, cell in zip(columns, cells, strict=True):
                if cell := cell.strip():
                    try:
                        column.add(line, *self._decode(cell))
                    except InputError as error:
                        raise scanner.error(error.reason) from None
        return [column.finished() for column in columns]

    def _decoded(self, cell: str) -> tuple[str | None, str, _Decoded | None]:
        parts = _CELL.fullmatch(" ".join(cell.split()))
        assert parts
        label, text = parts.groups()
        if not (parts := _PARTS.fullmatch(text)):
            return label, text, None
        mnemonic = parts[1].lower()
        if mnemonic not in self._forms:
            raise InputError(f"found the instruction {quote(parts[1])}, which is not modelled")
        for form, meaning in self._forms[mnemonic]:
            if (operands := self._read(form, _PADDING.sub("", parts[2]))) is not None:
                target = operands.pop() if form.endswith("L") else None
                return label, text, _Decoded(meaning, tuple(operands), target)
        raise InputError(f"found {quote(text)}, whose operands are malformed or not modelled")

    def _read(self, form: str, text: str) -> list[Any] | None:
        kinds = self._operands
        pattern = "".join(f"({kinds[c][0]})" if c in kinds else re.escape(c) for c in form)
        if not (found := re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE)):
            return None
        readers = [kinds[letter][1] for letter in form if letter in kinds]
        try:
            return [read(part) for read, part in zip(readers, found.groups(), strict=True)]
        except (LookupError, ValueError):
            return None


class _Column:
    """The code of one thread."""

    def __init__(self, file: str | None, audit: Code | None) -> None:
        self.file = file
        self.audit = audit
        self.instructions: list[tuple[int, str, _Decoded]] = []
        self.labels: dict[str, int] = {}

    def add(self, line: int, label: str | None, text: str, decoded: _Decoded | None) -> None:
        if label in self.labels:
            raise InputError(f"found the label {quote(label)} twice in one thread")
        if label:
            self.labels[label] = len(self.instructions)
        if decoded:
            self.instructions.append((line, text, decoded))
        if len(self.instructions) > MAX_INSTRUCTIONS:
            raise too_many("instructions in a thread", MAX_INSTRUCTIONS, self.file)

    def finished(self) -> Code:
        for line, _, (_, _, target) in self.instructions:
            if target and target not in self.labels:
                reason = f"found a branch to {quote(target)}, expected a label of its own thread"
                raise InputError(reason, self.file, line)
        return self.run

    def run(self, thread: Thread) -> None:
        at = 0
        while at < len(self.instructions):
            line, text, (meaning, operands, target) = self.instructions[at]
            at += 1
            thread.begin(line, text)
            condition = meaning(thread, *operands)
            if target and condition:
                thread.branch_on(condition)
                goal = self.labels[target]
                if goal != at and thread.decide(condition.value):
                    if goal < at:
                        is_known = isinstance(condition.value, int)
                        thread.go_round(target, is_known and condition is not ALWAYS)
                    at = goal
        if self.audit:
            self.audit(thread)


def nothing(thread: Thread) -> None:
    pass


def fence(thread: Thread, mark: Mark) -> None:
    thread.fence(mark)


def jump(thread: Thread) -> Word:
    return ALWAYS


def set_flags(thread: Thread, left: Word, right: Word, bits: int = 64, sign: bool = True) -> None:
    """Condition flags are kept as the two values that were compared."""
    thread.set("left", narrowed(left, bits, sign))
    thread.set("right", narrowed(right, bits, sign))


def branch_on_flags(thread: Thread, relation: Function) -> Word:
    if "left" not in thread.registers:
        raise StuckError("before any comparison")
    return compute(relation, thread.get("left"), thread.get("right"))
