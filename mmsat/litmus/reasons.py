"""Why a state is allowed or forbidden: the executions that end in it, checked as traces."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, NamedTuple

from mmsat.budget import Budget
from mmsat.checking import check
from mmsat.decide import Verdict
from mmsat.errors import UndecidedError
from mmsat.formats import Builder
from mmsat.litmus.conditions import TRUE, Proposition
from mmsat.litmus.executor import Action
from mmsat.litmus.parser import Test
from mmsat.litmus.search import Outcome, Search, judge_for
from mmsat.litmus.skeleton import Skeleton, skeletons
from mmsat.litmus.terms import unknowns_in
from mmsat.model.syntax import Model
from mmsat.report.names import printable
from mmsat.report.quotes import Quotes, Row, aligned
from mmsat.result import EXPLAIN_SECONDS, GRACE_SECONDS, Result
from mmsat.trace import Trace
from mmsat.trace.wording import ValueNames, Wording

MAX_TRIED = 16  # ways to reach a forbidden state
MAX_SHOWN = 3  # of those, the ones with the largest cores

_NOWHERE = "No values that its reads can return lead there{}, whatever the model."
_BOUNDED = "Executions that need a loop unrolled more than {} were not tried."


class Question(NamedTuple):
    """Executions of `test` that satisfy `proposition`, which `model` allows some of or none of.

    Attributes:
        seconds: what was left of the timeout.
        cut_off: whether the model allows an execution that reaches the bound on a loop.
    """

    test: Test
    model: Model
    proposition: Proposition
    allowed: bool
    unroll: int
    seconds: float | None
    cut_off: bool


class Reason:
    """
    Attributes:
        heading: what is shown, in a line.
        results: one consistent trace with its witness; or inconsistent ones, each with its proof.
        remark: what they leave out, if anything.
    """

    def __init__(self, heading: str, question: Question) -> None:
        self.heading = heading
        self.allowed = question.allowed
        self.results: list[Result] = []
        self.remark = ""
        left = EXPLAIN_SECONDS if question.seconds is None else question.seconds + GRACE_SECONDS
        budget = Budget(min(left, EXPLAIN_SECONDS))
        try:
            for trace in islice(_traces(question, budget), 1 if self.allowed else MAX_TRIED + 1):
                self.results.append(check(trace, question.model, timeout=budget.remaining()))
        except UndecidedError as error:
            self.remark = f"The search for an explanation ended early: {error}."
        if not self.allowed:
            self._keep_most_telling(question)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        body = []
        for title, result in self._cases:
            told = result.to_text(witness=True).split("\n  ")
            if self.allowed:
                told[1:1] = aligned(_rows(result.trace))
            told = told if result.verdict is Verdict.UNKNOWN else told[1:]
            body += [title, *[f"  {line}" for line in told]] if title else told
        return [self.heading, *[f"  {line}" for line in [*body, self.remark] if line]]

    def to_json(self) -> dict[str, Any]:
        cases = [
            {"trace": [row.text for row in _rows(result.trace)], **result.to_json(witness=True)}
            for result in self.results
        ]
        return {
            "about": self.heading,
            "allowed": self.allowed,
            "cases": cases,
            "remark": self.remark,
        }

    def html(self) -> list[Any]:
        from mmsat.report.markup import element, preformatted

        parts = [element("h3", self.heading)]
        for title, result in self._cases:
            parts += [element("p", element("b", title))] if title else []
            parts += result.html_evidence()
            parts += [preformatted("\n".join(aligned(_rows(result.trace))))] * self.allowed
        return parts + [element("p", self.remark, class_="note")] * bool(self.remark)

    @cached_property
    def _cases(self) -> list[tuple[str, Result]]:
        is_alone = len(self.results) == 1
        return [("" if is_alone else f"Case {n}:", each) for n, each in enumerate(self.results, 1)]

    def _keep_most_telling(self, question: Question) -> None:
        # A trace that the model allows has a value out of thin air, which no trace can tell.
        refuted = [each for each in self.results if each.verdict is not Verdict.CONSISTENT]
        tried = len(self.results)
        distinct = {each.to_text(): each for each in refuted}.values()
        self.results = sorted(distinct, key=lambda each: -len(each.core or ()))[:MAX_SHOWN]
        if not self.remark and not refuted:
            nowhere = _NOWHERE.format(" and pass the filter" * (question.test.filter != TRUE))
            self.remark = "Only a value out of thin air leads there." if tried else nowhere
        elif not self.remark and (len(distinct) > MAX_SHOWN or tried > MAX_TRIED):
            self.remark = "Other values lead there too, and are forbidden as well."
        if question.cut_off:
            times = "once" if question.unroll == 1 else f"{question.unroll} times"
            self.remark = f"{self.remark} {_BOUNDED.format(times)}".lstrip()


class _Instructions(Wording):
    def __init__(self, comments: Sequence[str]) -> None:
        self._comments = comments

    def comment(self, event: int) -> str:
        return self._comments[event]


def _traces(question: Question, budget: Budget) -> Iterator[Trace]:
    """In a forbidden one, a read that nothing is waiting for is `?`."""
    test, model, proposition, allowed, unroll, *_ = question
    for skeleton in skeletons(test, model, unroll, budget):
        if skeleton.refusal or any(thread.ending for thread in skeleton.threads):
            continue
        guards = [*skeleton.requiring(test.filter), *skeleton.requiring(proposition)]
        stored = [action.stored for action in skeleton.actions]
        awaited = unknowns_in([*skeleton.guards, *guards, *stored])
        told = [allowed or action.unknown in awaited for action in skeleton.actions]
        loaded = [
            each.loaded if tell else 0 for each, tell in zip(skeleton.actions, told, strict=True)
        ]
        seen: dict[Outcome, None] = {}
        goals = [*loaded, *stored, *skeleton.last.values()]
        search = Search(skeleton, guards, goals, seen, budget, 1 if allowed else MAX_TRIED + 1)
        search.run(judge_for(skeleton, model, budget) if allowed else None)
        yield from (_trace_of(skeleton, outcome, told) for outcome in seen)


def _trace_of(skeleton: Skeleton, outcome: Outcome, told: list[bool]) -> Trace:
    test, actions, count = skeleton.test, skeleton.actions, len(skeleton.actions)
    initial = {number: skeleton.trace.initial[number] for number in skeleton.cells}
    found = {value: test.memory.find(value) for value in (*outcome, *initial.values())}
    pointers = [] if skeleton.mixed else [value for value, place in found.items() if place]
    # Named values have to be consecutive. No other value is near an address.
    renumbered = {value: pointers[0] + n for n, value in enumerate(pointers)}
    values = [renumbered.get(value, value) for value in outcome]
    builder = Builder()
    loaded = [value if tell else "?" for value, tell in zip(values, told, strict=False)]
    skeleton.add_events(builder, loaded, values[count:], named=True)
    for number, value in initial.items():
        if value:
            builder.init(
                skeleton.spelled(skeleton.cells[number], True), renumbered.get(value, value)
            )
    for number, value in zip(skeleton.last, values[2 * count :], strict=True):
        builder.final(skeleton.spelled(skeleton.cells[number], True), value)
    trace = builder.build(allow_empty=True)
    trace.wording = _Instructions([_comment(skeleton, actions[label - 1]) for label in trace.line])
    if pointers:
        names = [f"&{test.memory.shown(value, 64, True)}".encode() for value in pointers]
        ends = list(accumulate(map(len, names), initial=0))
        trace.value_names = ValueNames(pointers[0], b"".join(names), ends)
    return trace


def _comment(skeleton: Skeleton, action: Action) -> str:
    name, offset, _ = action.cell
    return printable(action.text) + (f"; at {name}+{offset}" if name in skeleton.mixed else "")


def _rows(trace: Trace) -> list[Row]:
    quotes = Quotes(trace)
    firsts = {line: event for event, line in reversed(list(enumerate(trace.line)))}
    return [Row(f"line {line}", quotes.line(event)) for line, event in sorted(firsts.items())]
