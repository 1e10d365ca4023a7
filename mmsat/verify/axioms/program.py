"""Turns axioms into a straight list of operations on matrices, once for each model.

Where part of an execution is left open, a term has a lower bound, the pairs that it has however the
rest turns out, and an upper bound, those that it may have. Every operator is monotone but for the
right of a difference, so a bound is the operator on the same bounds, and there on the opposite one.
Where nothing is open, both are the term itself.
"""

from array import array
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from mmsat.model.relations import (
    IDENTITY,
    INITIAL_WRITES,
    At,
    Closure,
    Difference,
    Domain,
    Fixpoint,
    Intersection,
    Inverse,
    Named,
    Path,
    Product,
    Relation,
    Step,
    Union,
    Unknown,
    at,
)
from mmsat.model.syntax import Axiom, Model, Test
from mmsat.sorts import WRITES

LOWER, UPPER = 0, 1

# The first matrices are given: the bounds of `rf`, and pairs of writes known to be in `co`.
SURE_SOURCES, POSSIBLE_SOURCES, ORDERED = GIVEN = range(3)

# An instruction is four numbers: its code, the matrix that it writes, and two arguments.
UNITE, INTERSECT, SUBTRACT, COMPOSE, MULTIPLY, CLOSE, INVERT, DOMAIN = range(8)  # on matrices
ABSORB = 8  # add a matrix to the one that it writes
CLEAR = 9
REPEAT = 10  # go back by so many instructions, if an ABSORB among them added a pair
SET = 11  # a mask of sorts, and a bound
STEP = 12  # one of the following, also on events that may not have happened
LATER, LOC, INT, SI, RT, ADDR, DATA, BRANCH, RMW = range(9)

_STATIC = {
    Step.SI: SI,
    Step.LOC: LOC,
    Step.INT: INT,
    Step.RT: RT,
    Step.ADDR: ADDR,
    Step.DATA: DATA,
    Step.RMW: RMW,
}
_ALL_PAIRS = Product(IDENTITY, IDENTITY)
_DERIVED: dict[Step, Relation] = {
    Step.PO_LOC: Intersection(Step.PO, Step.LOC),
    Step.EXT: Difference(_ALL_PAIRS, Union((Step.INT, Product(INITIAL_WRITES, INITIAL_WRITES)))),
    Step.FR: Difference(Path((Inverse(Step.RF), Step.CO)), IDENTITY),
}
_INITIAL_FIRST = Intersection(Product(INITIAL_WRITES, at(WRITES)), Step.LOC)
_RIVALS = Intersection(Product(at(WRITES), at(WRITES)), Step.LOC)

# When a value is worked out: once for a trace, for each execution, or in each round of a fixpoint.
_ONCE, _EACH, _ROUND = range(3)


class Program(NamedTuple):
    """
    Attributes:
        code: the instructions. Those before `varying` depend on neither `rf` nor `co`.
        results: for each axiom, the matrix of the pairs that fail its test. That is their lower
            bound, or for a negated axiom their upper bound, so a failure on it is certain.
    """

    code: "array[int]"
    varying: int
    matrices: int
    axioms: tuple[Axiom, ...]
    results: tuple[int, ...]


@lru_cache(maxsize=256)
def program_of_axioms(model: Model) -> Program:
    return program_of(*model.axioms)


@lru_cache(maxsize=256)
def program_of(*axioms: Axiom) -> Program:
    writer = _Writer()
    results = [writer.value(_offences(axiom), int(axiom.negated)) for axiom in axioms]
    instructions = [*writer.stages[_ONCE], *writer.stages[_EACH]]
    matrix = _allocate(instructions, results)
    code = array("Q")
    for operation, value, operands, numbers in instructions:
        arguments = [*[matrix[operand.number] for operand in operands], *numbers, 0, 0]
        code.extend([operation, matrix[value.number], *arguments[:2]])
    count, found = max(matrix.values()) + 1, tuple(matrix[result.number] for result in results)
    return Program(code, len(writer.stages[_ONCE]), count, axioms, found)


def _offences(axiom: Axiom) -> Relation:
    """What has to be empty."""
    relation = axiom.relation
    if axiom.test is Test.ACYCLIC:
        return Intersection(relation, Inverse(Closure(relation)))
    return Intersection(relation, IDENTITY) if axiom.test is Test.IRREFLEXIVE else relation


class _Value(NamedTuple):
    number: int
    stage: int


class _Instruction(NamedTuple):
    operation: int
    value: _Value
    operands: tuple[_Value, ...] = ()
    numbers: tuple[int, ...] = ()


_GIVEN = [_Value(matrix, _EACH) for matrix in GIVEN]


class _Writer:
    """Writes each instruction once, into the earliest stage that has its operands."""

    def __init__(self) -> None:
        self.stages: list[list[_Instruction]] = [[], [], []]
        self.count = len(GIVEN)
        self.values: dict[tuple[Relation, int], _Value] = {}
        self.written: dict[object, _Value] = {}
        self.solved: dict[object, list[_Value]] = {}

    def value(self, term: Relation, bound: int) -> _Value:
        if (term, bound) not in self.values:
            self.values[term, bound] = self._value(term, bound)
        return self.values[term, bound]

    def _value(self, term: Relation, bound: int) -> _Value:
        write = self._write
        same: Callable[[Relation], _Value] = partial(self.value, bound=bound)
        match term:
            case Step():
                return self._step(term, bound)
            case At(events):
                return write(SET, numbers=(events.own, bound))
            case Named(_, _, body):
                return same(body)
            case Union(branches):
                return reduce(partial(write, UNITE), map(same, branches))
            case Path(parts):
                value = same(parts[0])
                for part in parts[1:]:
                    if isinstance(part, At):  # the same as composing, and far quicker
                        value = write(INTERSECT, value, same(Product(IDENTITY, part)))
                    else:
                        value = write(COMPOSE, value, same(part))
                return value
            case Intersection(left, right):
                return write(INTERSECT, same(left), same(right))
            case Difference(left, right):
                return write(SUBTRACT, same(left), self.value(right, 1 - bound))
            case Product(left, right):
                return write(MULTIPLY, same(left), same(right))
            case Closure(body):
                return write(CLOSE, same(body))
            case Inverse(body):
                return write(INVERT, same(body))
            case Domain(body):
                return write(DOMAIN, same(body))
            case Fixpoint(bodies, index):
                if (bodies, bound) not in self.solved:
                    self.solved[bodies, bound] = self._solve(bodies, bound)
                return self.solved[bodies, bound][index]
        raise TypeError(f"no axiom has the term {type(term).__name__}")

    def _step(self, step: Step, bound: int) -> _Value:
        write = self._write
        if step in _DERIVED:
            return self.value(_DERIVED[step], bound)
        if step is Step.CO and bound == UPPER:
            possible = Union((_INITIAL_FIRST, Difference(_RIVALS, Inverse(step))))
            # No write precedes itself, whether it happened or not.
            return write(SUBTRACT, self.value(possible, UPPER), self.value(IDENTITY, UPPER))
        if step is Step.CO:
            pairs = write(UNITE, self.value(_INITIAL_FIRST, LOWER), write(CLOSE, _GIVEN[ORDERED]))
        elif step is Step.RF:
            pairs = _GIVEN[POSSIBLE_SOURCES if bound == UPPER else SURE_SOURCES]
        elif step is Step.CTRL:
            branch, later = write(STEP, numbers=(BRANCH,)), write(STEP, numbers=(LATER,))
            pairs = write(UNITE, branch, write(COMPOSE, branch, later))
        elif step is Step.PO:
            pairs = write(SUBTRACT, write(STEP, numbers=(LATER,)), write(STEP, numbers=(SI,)))
        else:
            pairs = write(STEP, numbers=(_STATIC[step],))
        return write(INTERSECT, pairs, self.value(_ALL_PAIRS, bound))

    def _solve(self, bodies: tuple[Relation, ...], bound: int) -> list[_Value]:
        """The unknowns start empty, and take in their bodies until none grows."""
        outer = self.stages[_ROUND], self.values
        loop: list[_Instruction] = []
        unknowns = [self._fresh(_ROUND) for _ in bodies]
        # Every fixpoint numbers its unknowns from 0, so what has one means nothing in another.
        self.stages[_ROUND] = loop
        self.values = {(Unknown(index), bound): value for index, value in enumerate(unknowns)}
        for unknown, body in zip(unknowns, bodies, strict=True):
            loop.append(_Instruction(ABSORB, unknown, (self.value(body, bound),)))
        self.stages[_ROUND], self.values = outer
        self.stages[_EACH] += [_Instruction(CLEAR, unknown) for unknown in unknowns]
        self.stages[_EACH] += [*loop, _Instruction(REPEAT, unknowns[0], (), (len(loop),))]
        return [unknown._replace(stage=_EACH) for unknown in unknowns]

    def _write(self, operation: int, *operands: _Value, numbers: tuple[int, ...] = ()) -> _Value:
        key = operation, operands, numbers
        if key not in self.written:
            stage = max((operand.stage for operand in operands), default=_ONCE)
            value = self.written[key] = self._fresh(stage)
            self.stages[stage].append(_Instruction(operation, value, operands, numbers))
        return self.written[key]

    def _fresh(self, stage: int) -> _Value:
        self.count += 1
        return _Value(self.count - 1, stage)


def _allocate(instructions: list[_Instruction], results: list[_Value]) -> dict[int, int]:
    """A matrix for each value. It serves another after the last use, unless that may come again."""
    last_use = {operand.number: each for each in instructions for operand in each.operands}
    kept = {*GIVEN, *(result.number for result in results)}
    kept.update(each.value.number for each in instructions if each.operation == CLEAR)
    kept.update(
        operand.number
        for each in instructions
        for operand in each.operands
        if operand.stage != each.value.stage
    )
    matrix, count = {number: number for number in GIVEN}, len(GIVEN)
    free: list[int] = []
    for each in instructions:
        if each.value.number not in matrix:
            if not free:
                free, count = [count], count + 1
            matrix[each.value.number] = free.pop()
        done = {operand.number for operand in each.operands} - kept
        free += [matrix[number] for number in done if last_use[number] is each]
    return matrix
