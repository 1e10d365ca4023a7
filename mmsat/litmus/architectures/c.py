"""C11 atomics on `int`, in functions with assignments, `if` and `while`, as herd7 takes them."""

import re
from collections.abc import Callable, Hashable
from functools import partial
from operator import and_, or_, xor
from typing import NamedTuple

from mmsat.formats.limits import too_many
from mmsat.formats.source import quote
from mmsat.kinds import Mark
from mmsat.litmus import terms
from mmsat.litmus.architectures.language import Register
from mmsat.litmus.executor import ZERO, Code, Thread, Word, compute, narrowed
from mmsat.litmus.limits import MAX_INSTRUCTIONS, MAX_THREADS
from mmsat.litmus.memory import Memory
from mmsat.litmus.scanner import NAME, Scanner, token
from mmsat.litmus.terms import Function

_INT = 4  # bytes; addresses fit as well

_TYPE = r"(?:(?:const|volatile|_Atomic)\s+)*(?:atomic_int|int)\b[\s*]*"
_FUNCTION = token(r"(?:void\s+)?P(\d{1,4})\s*\(")
_PARAMETER = token(rf"{_TYPE}(?<=[*\s])({NAME})\s*(?:,|(?=\)))")
_DECLARATION = token(rf"{_TYPE}({NAME})")
_ASSIGNMENT = token(rf"({NAME})\s*=(?!=)")
_KEYWORD, _ELSE = token(r"(if|while)\s*\("), token(r"else\b")
_CALL, _NAME = token(rf"({NAME})\s*\("), token(f"({NAME})")
_LITERAL = token(r"(0[xX][0-9a-fA-F]{1,8}|0|[1-9]\d{0,9})\b")
_OPERATOR = token(r"(&&|\|\||[=!<>]=|[<>+*&|^-])(?![=<>+&|])(?<!-(?=-))")
_MEMORY_ORDER = token(r"memory_order_(relaxed|acquire|release|acq_rel|seq_cst)\b")
_SIGNS = {sign: token(re.escape(sign)) for sign in "(){};,=*"} | {"-": token("-(?!-)")}
_NOT = token("!")

_LOOSEST_FIRST: list[dict[str, Function | None]] = [
    {"||": None},
    {"&&": None},
    {"|": or_},
    {"^": xor},
    {"&": and_},
    {"==": terms.equal, "!=": terms.unequal},
    {"<": terms.less, ">": terms.greater, "<=": terms.at_most, ">=": terms.at_least},
    {"+": terms.add, "-": terms.subtract},
    {"*": terms.multiply},
]
_LEVELS = {sign: level for level, signs in enumerate(_LOOSEST_FIRST) for sign in signs}


class _Expression(NamedTuple):
    evaluate: Callable[[Thread], Word]
    has_events: bool = False


def _load(thread: Thread, address: Word, mark: Mark) -> Word:
    return thread.load(address, _INT, mark)


def _store(thread: Thread, address: Word, word: Word, mark: Mark) -> Word:
    thread.store(address, _INT, word, mark)
    return ZERO


def _update(function: Function, thread: Thread, address: Word, word: Word, mark: Mark) -> Word:
    return thread.update(address, _INT, function, word, mark)


def _compare_exchange(
    weak: bool, thread: Thread, address: Word, expected: Word, new: Word, *marks: Mark
) -> Word:
    """`expected` points to a location, which a failure overwrites."""
    wanted = _load(thread, expected, Mark.PLAIN)
    if weak and thread.choose():
        swapped, old = False, _load(thread, address, marks[1])
    else:
        swapped, old = thread.compare_exchange(address, _INT, wanted, new, (marks[0], marks[1]))
    if not swapped:
        _store(thread, expected, old, Mark.PLAIN)
    return Word(int(swapped), old.reads)


def _fence(thread: Thread, mark: Mark) -> Word:
    if mark is not Mark.NONE:
        thread.fence(Mark.NONE if mark is Mark.SEQ_CST else mark)
    return ZERO


_FETCHES: dict[str, Function] = {"add": terms.add, "sub": terms.subtract}
_FETCHES |= {"and": and_, "or": or_, "xor": xor}
# Each with its number of values, and of memory orders.
_CALLS: dict[str, tuple[Callable[..., Word], int, int]] = {
    "atomic_load": (_load, 1, 1),
    "atomic_store": (_store, 2, 1),
    "atomic_exchange": (partial(_update, terms.second), 2, 1),
    **{f"atomic_fetch_{name}": (partial(_update, f), 2, 1) for name, f in _FETCHES.items()},
    "atomic_compare_exchange_strong": (partial(_compare_exchange, False), 3, 2),
    "atomic_compare_exchange_weak": (partial(_compare_exchange, True), 3, 2),
    "atomic_thread_fence": (_fence, 0, 1),
}


def _holds(thread: Thread, condition: _Expression) -> bool:
    word = condition.evaluate(thread)
    thread.branch_on(word)
    return thread.decide(word.value)


def _applied(meaning: Callable[..., Word], values: list[_Expression], *marks: Mark) -> _Expression:
    return _Expression(
        lambda thread: meaning(thread, *[value.evaluate(thread) for value in values], *marks), True
    )


def _combined(function: Function, left: _Expression, right: _Expression) -> _Expression:
    def evaluate(thread: Thread) -> Word:
        return narrowed(compute(function, left.evaluate(thread), right.evaluate(thread)), 8 * _INT)

    return _Expression(evaluate, left.has_events or right.has_events)


def _short_circuit(settling: bool, left: _Expression, right: _Expression) -> _Expression:
    def evaluate(thread: Thread) -> Word:
        if _holds(thread, left) == settling:
            return Word(int(settling))
        return compute(terms.unequal, right.evaluate(thread), ZERO)

    return _Expression(evaluate, left.has_events or right.has_events)


def _constant(value: int) -> _Expression:
    return _Expression(lambda thread: Word(value))


class _Function:
    """Reads one thread, and makes a closure of each statement and expression."""

    def __init__(self, scanner: Scanner, memory: Memory) -> None:
        self.scanner = scanner
        self.parameters: dict[str, int] = {}
        self.variables: set[str] = set()
        self.statements = self.operators = 0
        while not self._take(")"):
            name = scanner.expect(_PARAMETER, "a parameter such as 'atomic_int *x' or 'int *x'")[1]
            self.parameters[name] = memory.address(name)

    def block(self) -> Code:
        self._expect("{")
        statements = []
        while not self._take("}"):
            statements.append(self._statement())

        def run(thread: Thread) -> None:
            for statement in statements:
                statement(thread)

        return run

    def _statement(self) -> Code:
        scanner = self.scanner
        scanner.skip_blanks()
        line, start = scanner.line(), scanner.at
        self.statements += 1
        if self.statements > MAX_INSTRUCTIONS:
            raise too_many("statements in a thread", MAX_INSTRUCTIONS, scanner.file, line)
        with scanner.nested():
            if scanner.text.startswith("{", start):
                return self.block()
            if keyword := scanner.take(_KEYWORD):
                return self._control(keyword[1] == "while", line, start)
            effect = self._effect()
        text = self._since(start)
        self._expect(";")

        def run(thread: Thread) -> None:
            thread.begin(line, text)
            effect(thread)

        return run

    def _control(self, loops: bool, line: int, start: int) -> Code:
        condition = self._expression()
        self._expect(")")
        text, body = self._since(start), self._statement()
        otherwise = self._statement() if not loops and self.scanner.take(_ELSE) else None

        def run(thread: Thread) -> None:
            thread.begin(line, text)
            while _holds(thread, condition):
                if not loops:
                    return body(thread)
                thread.go_round(start)
                body(thread)
                thread.begin(line, text)
            return otherwise(thread) if otherwise else None

        return run

    def _effect(self) -> Callable[[Thread], object]:
        scanner = self.scanner
        if scanner.text.startswith(";", scanner.at):
            return _constant(0).evaluate
        if declared := scanner.take(_DECLARATION):
            if declared[1] in self.parameters:
                raise scanner.error(f"found {quote(declared[1])}, which is also a parameter")
            self.variables.add(declared[1])
            return self._assignment(declared[1]) if self._take("=") else _constant(0).evaluate
        if assigned := scanner.take(_ASSIGNMENT):
            return self._assignment(assigned[1])
        if not self._take("*"):
            return self._expression().evaluate
        address = self._operand()
        if not self._take("="):
            return _applied(_load, [address], Mark.PLAIN).evaluate
        return _applied(_store, self._unsequenced(address, self._expression()), Mark.PLAIN).evaluate

    def _assignment(self, name: str) -> Code:
        if name in self.parameters:
            raise self.scanner.error(f"found {quote(name)}, expected no assignment to a parameter")
        value = self._expression()
        self.variables.add(name)
        return lambda thread: thread.set(name, value.evaluate(thread))

    def _expression(self, loosest: int = 0) -> _Expression:
        scanner, left = self.scanner, self._operand()
        while (ahead := _OPERATOR.match(scanner.text, scanner.at)) and _LEVELS[ahead[1]] >= loosest:
            scanner.at, sign = ahead.end(), ahead[1]
            self.operators += 1
            if self.operators > MAX_INSTRUCTIONS // 2:
                raise too_many("operators", MAX_INSTRUCTIONS // 2, scanner.file, scanner.line())
            right = self._expression(_LEVELS[sign] + 1)
            if function := _LOOSEST_FIRST[_LEVELS[sign]][sign]:
                left = _combined(function, *self._unsequenced(left, right))
            else:
                left = _short_circuit(sign == "||", left, right)
        return left

    def _operand(self) -> _Expression:
        scanner = self.scanner
        with scanner.nested():
            if literal := scanner.take(_LITERAL):
                return _constant(terms.signed(int(literal[1], 0), 8 * _INT))
            if call := scanner.take(_CALL):
                return self._call(call[1])
            if name := scanner.take(_NAME):
                return self._variable(name[1])
            if self._take("*"):
                return _applied(_load, [self._operand()], Mark.PLAIN)
            if self._take("-"):
                return _combined(terms.subtract, _constant(0), self._operand())
            if scanner.take(_NOT):
                return _combined(terms.equal, self._operand(), _constant(0))
            scanner.expect(_SIGNS["("], "an expression")
            inner = self._expression()
            self._expect(")")
            return inner

    def _variable(self, name: str) -> _Expression:
        if name in self.parameters:
            return _constant(self.parameters[name])
        if name not in self.variables:
            expected = "a parameter, a variable or the type 'int'"
            raise self.scanner.error(f"found {quote(name)}, expected {expected}")
        return _Expression(lambda thread: thread.get(name))

    def _call(self, name: str) -> _Expression:
        if name.removesuffix("_explicit") not in _CALLS:
            raise self.scanner.error(f"found {quote(name)}, which is not modelled")
        meaning, value_count, order_count = _CALLS[name.removesuffix("_explicit")]
        values: list[_Expression] = []
        marks: list[Mark] = []
        written = order_count if name.endswith("_explicit") or not value_count else 0
        for place in range(value_count + written):
            if place:
                self._expect(",")
            if place < value_count:
                values.append(self._expression())
            else:
                order = self.scanner.expect(_MEMORY_ORDER, "a memory order other than consume")[1]
                marks.append(Mark.NONE if order == "relaxed" else Mark[order.upper()])
        self._expect(")")
        return _applied(meaning, self._unsequenced(*values), *marks or [Mark.SEQ_CST] * order_count)

    def _unsequenced(self, *operands: _Expression) -> list[_Expression]:
        if sum(operand.has_events for operand in operands) > 1:
            raise self.scanner.error("found unsequenced accesses, which are not modelled")
        return list(operands)

    def _since(self, start: int) -> str:
        return " ".join(self.scanner.text[start : self.scanner.at].split())

    def _take(self, sign: str) -> bool:
        return self.scanner.take(_SIGNS[sign]) is not None

    def _expect(self, sign: str) -> None:
        self.scanner.expect(_SIGNS[sign], repr(sign))


class _C:
    model = "rc11"

    def register(self, name: str) -> Register:
        return Register(0, name)

    def key(self, register: Register) -> Hashable:
        return register.name

    def threads(self, scanner: Scanner, memory: Memory) -> list[Code]:
        threads: list[Code] = []
        while len(threads) <= MAX_THREADS and (heading := scanner.take(_FUNCTION)):
            if int(heading[1]) != len(threads):
                raise scanner.error(f"found P{heading[1]}, expected P{len(threads)}")
            threads.append(_Function(scanner, memory).block())
        if not threads:
            raise scanner.unexpected("a thread, as in 'P0(atomic_int *x) { ... }'")
        return threads


C11 = _C()
