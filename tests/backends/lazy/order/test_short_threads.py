"""Thousands of short threads: clocks and floods stop early, which must change no verdict."""

import random
import re
from collections import Counter

import corpus
import pytest

import mmsat
from mmsat.backends import find_backend
from mmsat.backends.lazy.order import engine
from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.model.catalogue import parse_model
from mmsat.model.forms import linear_form
from mmsat.model.linear.races import race_in
from mmsat.relations.sparse.graph import Horizons
from mmsat.relations.sparse.plan import can_confirm
from mmsat.verify import find_flaw
from mmsat.verify.execution import Execution
from mmsat.verify.plan import plans_for
from mmsat.verify.races import Races
from mmsat.workloads.machines import Shape, simulate

LAZY = find_backend("lazy")

# Only `hb & loc` leads from the first thread to the second.
THROUGH_HERE = [
    ["x := 1 seq_cst"],
    ["x == 1 seq_cst", "y == 0 seq_cst"],
    ["y := 1 seq_cst", "x == 0 seq_cst"],
]


def tasks(machine, ops, seed=0, locations=16):
    """The lines of a weak machine's run, with each thread cut into ones of four events."""
    shape = Shape(ops=ops, locations=locations, deps=0, rmws=0, interleaved=True, seed=seed)
    counts, lines = Counter(), []
    for thread, operation in re.findall(r"(?m)^(\d+): (.*)", simulate(machine, shape)):
        lines.append(f"{100 + counts[thread] // 4 * shape.threads + int(thread)}: {operation}")
        counts[thread] += 1
    return lines


def strewn(threads, lines, places):
    """With each of these threads put in at its place."""
    lines = list(lines)
    for place, number in sorted(zip(places, range(len(threads)), strict=True), reverse=True):
        lines[place:place] = [f"{number}: {operation}" for operation in threads[number]]
    return mmsat.parse("\n".join(lines))


def threads_of(text):
    threads = {}
    for thread, operation in re.findall(r"(?m)^(\d+): (.*)", text.replace("M[", "N[")):
        threads.setdefault(thread, []).append(operation)
    return list(threads.values())


@pytest.mark.parametrize("name", ["rc11", "power"])
def test_a_small_trace_keeps_its_verdict_far_apart_among_short_threads(name):
    rng, verdicts, lines = random.Random(name), Counter(), tasks(name, 1200)
    cases = [threads_of(case.text) for case in corpus.marked() if case.model == name]
    for threads in rng.sample(cases, min(len(cases), 40)):
        alone = mmsat.check(strewn(threads, [], [0] * len(threads)), name)
        places = [rng.randrange(len(lines)) for _ in threads]
        among = mmsat.check(strewn(threads, lines, places), name)
        assert (among.verdict, among.checked) == (alone.verdict, True), threads
        verdicts[alone.verdict] += 1
    assert min(verdicts["consistent"], verdicts["inconsistent"]) >= 5


@pytest.mark.parametrize(
    "places", [(0, 600, 1200), (0, 1200, 600), (1200, 0, 600), (600, 601, 602)]
)
def test_a_cycle_through_a_far_pair_is_found_by_the_search_and_by_the_verifier(places):
    model, lines = mmsat.load_model("rc11"), tasks("rc11", 1200)
    trace = strewn(THROUGH_HERE, lines, places)
    result = mmsat.check(trace, model)
    assert (result.verdict, result.checked) == ("inconsistent", True)
    witness = LAZY(trace, parse_model(model.text.replace("| hb & loc", ""), "m.cat"), Budget())
    assert "seq_cst" in find_flaw(trace, model, witness, Budget())


@pytest.mark.parametrize(
    ("rule", "may_stop"),
    [
        ("[SC] ; hb? ; (hb & loc | co | fr) ; po? ; [SC]", True),
        ("[SC] ; (hb & loc) ; fr ; [SC] | [SC] ; po ; [SC]", False),
        ("[SC] ; (co | po) ; (hb & loc) ; [SC]", False),
    ],
)
def test_pairs_are_left_out_only_where_paths_lead_forwards_in_time(rule, may_stop):
    text = mmsat.load_model("rc11").text.replace("acyclic psc", f"acyclic {rule}")
    form = linear_form(parse_model(text, "m.cat"), mmsat.parse("\n".join(tasks("rc11", 300))))
    assert all(map(can_confirm, form.families)) == may_stop
    checks = [check for plan in plans_for(form, False, True) for check in plan.checks]
    assert any(check.nearby for check in checks) == may_stop


@pytest.mark.parametrize("locations", [16, 200])
@pytest.mark.parametrize("name", ["rc11", "power"])
def test_clocks_take_a_few_passes_for_thousands_of_threads(name, locations, monkeypatch):
    clocks = {}
    monkeypatch.setattr(engine, "Horizons", lambda by_time, _: Horizons(by_time, clocks))
    trace = mmsat.parse("\n".join(tasks(name, 12_000, locations=locations)))
    assert isinstance(LAZY(trace, mmsat.load_model(name), Budget()), Witness)
    assert clocks
    assert all(each.passes() < trace.thread_count // 20 for each in clocks.values())


def test_the_verifier_floods_only_near_each_thread():
    model, trace = mmsat.load_model("rc11"), mmsat.parse("\n".join(tasks("rc11", 12_000)))
    witness, budget = LAZY(trace, model, Budget()), CountingBudget()
    assert find_flaw(trace, model, witness, budget) is None
    assert budget.ticks < 100


class CountingBudget(Budget):
    """The verifier ticks before each pass over the events."""

    ticks = 0

    def tick(self, *_):
        self.ticks += 1


def handing_on(count):
    """Each thread starts the next, and they take turns with a datum."""
    for t in range(1, count):
        yield f"{t}: go == {t - 1} acquire"
        yield f"{t}: datum == {t - 1} plain"
        yield f"{t}: datum := {t} plain"
        yield f"{t}: go := {t} release"


def joining(count):
    """One thread starts all the others, waits for each, and then reads their results."""
    yield from ("0: input := 1 plain", "0: go := 1 release")
    for t in range(1, count):
        yield from (f"{t}: go == 1 acquire", f"{t}: input == 1 plain")
        yield from (f"{t}: result{t} := 1 plain", f"{t}: done{t} := 1 release")
    yield from (f"0: done{t} == 1 acquire" for t in range(1, count))
    yield from (f"0: result{t} == 1 plain" for t in range(1, count))
    yield "0: input := 2 plain"


def counting_down(count):
    """The same, but it waits for a counter."""
    for t in range(1, count):
        yield f"{t}: result{t} := 1 plain"
        yield f"{t}: {{ done == {t - 1}; done := {t} }} release"
    yield f"0: done == {count - 1} acquire"
    yield from (f"0: result{t} == 1 plain" for t in range(1, count))


@pytest.mark.parametrize("program", [handing_on, joining, counting_down])
def test_the_search_for_races_takes_a_few_steps_for_each_event(program):
    model, lines = mmsat.load_model("rc11"), list(program(2000))

    def search(trace):
        witness = LAZY(trace, model, Budget())
        execution = Execution(trace, witness.sources, (), Budget())
        races = Races(execution, race_in(model.flags[0].condition, trace.sorts), witness.orders[0])
        return races.find(), races.flood.work / len(trace)

    pair, work = search(mmsat.parse("\n".join(lines)))
    assert pair is None
    assert work < 20
    text = re.sub(r"(?m)^(1000: .*) release", r"\1", "\n".join(lines))
    pair, _ = search(trace := mmsat.parse(text))
    assert pair is not None
    assert all("plain" in lines[trace.line[event] - 1] for event in pair)
