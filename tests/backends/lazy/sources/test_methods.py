"""Each method alone: in a race, a quicker one would hide its mistakes."""

import random
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import islice

import pytest
from corpus import ROOT
from strategies import ALL_FEATURES, FEATURES, random_model, random_trace

from mmsat.backends import find_backend
from mmsat.backends.lazy import sources as repeats
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.sources import proposals, windows
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.checkpoints import Checkpoints
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.backends.lazy.sources.locations import location_by_location
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.problem import Problem
from mmsat.backends.lazy.sources.sweep import program_of
from mmsat.backends.lazy.sources.turns import view_by_view
from mmsat.backends.lazy.sources.views import by_the_one_view, by_wake_times
from mmsat.budget import Budget
from mmsat.decide import refusal
from mmsat.errors import TangledError
from mmsat.evidence import Conflict, Witness
from mmsat.formats import parse
from mmsat.model.catalogue import built_in_models, load_model, parse_model
from mmsat.verify import find_flaw
from mmsat.workloads.machines import Shape, simulate


def problem_of(trace, model):
    """None where the backend answers before it comes to a method."""
    candidates = Candidates(trace)
    if refusal(trace, model) or candidates.unwritten >= 0 or candidates.impossible_final:
        return None
    problem = Problem(trace, model, candidates, Budget(20), "glucose4", Meter())
    return problem if problem.presence.unwritten < 0 else None


def random_problems(count, one_view, features=FEATURES, **shape):
    views = [model for model in built_in_models().values() if not model.axioms]
    models = [model for model in views if model.is_one_view_of_all or not one_view]
    rng = random.Random(count)
    while count:
        model = rng.choice(models) if count % 2 else parse_model(random_model(rng, one_view))
        problem = problem_of(parse(random_trace(rng, features, **shape)), model)
        if problem and (problem.open_count or problem.trace.waits):
            count -= 1
            yield problem


def finish(method, steps=None):
    try:
        for _ in islice(iter(int, 1), steps):
            next(method)
    except StopIteration as stop:
        return stop.value
    except TangledError:
        return None
    return None


def judge(problem, answer, backend="reference"):
    """Fails unless the answer is right, and names its kind."""
    trace, model = problem.trace, problem.model
    if isinstance(answer, Witness):
        assert find_flaw(trace, model, answer, Budget()) is None
    elif answer is not None:
        assert isinstance(find_backend(backend)(trace, model, Budget()), Conflict)
    return type(answer)


def swept(problem, heuristic):
    build = partial(program_of, problem, *problem.model.views(0), problem.known)
    return by_the_one_view(problem, build, heuristic)


def proposed(problem):
    return proposals.by_proposals(problem, repeats._solve)


def split(problem):
    with suppress(TangledError):
        return by_cases(problem, 10_000)
    return None


def assert_both_verdicts(kinds, least):
    assert kinds[Witness] >= least
    assert kinds[Conflict] >= least


def test_a_sweep_agrees_with_the_reference():
    problems = random_problems(1500, True, ALL_FEATURES, events=11, threads=4)
    assert_both_verdicts(Counter(judge(q, finish(swept(q, Heuristic()))) for q in problems), 200)


def test_an_uncertain_event_does_not_wait_for_a_twin_that_cannot_move():
    reports = ROOT / "tests" / "data" / "reports"
    trace = parse((reports / "twin-maybes.trace").read_text())
    problem = problem_of(trace, load_model(reports / "twin-maybes.model"))
    assert judge(problem, finish(swept(problem, Heuristic()))) is Witness


def test_a_sweep_agrees_with_the_reference_where_many_events_are_uncertain():
    rng, kinds = random.Random(0), Counter()
    forms = ["x := {}", "x == {}", "y := {}", "y == {}", "sync"]
    endings = ["maybe {{ x == {}; x := {} }}"] * 3 + ["maybe x := {}", "x == {}"]
    for _ in range(2500):
        lines = [
            f"{thread}: {form.format(rng.randrange(3), rng.randrange(1, 3))}"
            for thread in range(4)
            for form in (*rng.choices(forms, k=rng.randrange(3)), rng.choice(endings))
        ]
        model = random_model(rng, True) + "forwarding" * (rng.random() < 0.5)
        if problem := problem_of(parse("\n".join(lines)), parse_model(model)):
            kinds[judge(problem, finish(swept(problem, Heuristic())))] += 1
    assert_both_verdicts(kinds, 100)


def test_a_sweep_by_wake_times_agrees_with_the_reference():
    kinds = Counter()
    for problem in random_problems(300, True, {"waits"}, events=11, threads=4, locations=1):
        build = partial(program_of, problem, *problem.model.views(0), problem.known)
        kinds[judge(problem, finish(by_wake_times(problem, build)))] += 1
    assert_both_verdicts(kinds, 30)


def test_proposals_decide_every_model():
    kinds = Counter(judge(q, finish(proposed(q))) for q in random_problems(1000, False))
    assert_both_verdicts(kinds, 100)
    assert kinds[type(None)] < 10


def test_splitting_on_sources_decides_every_model():
    kinds = Counter(judge(q, split(q)) for q in random_problems(600, False, events=8))
    assert_both_verdicts(kinds, 50)


@pytest.mark.parametrize("in_program_order", [False, True])
def test_views_in_turn_agree_with_the_reference(in_program_order):
    problems = (q for q in random_problems(600, False) if not q.presence.optional)
    kinds = Counter(judge(q, finish(view_by_view(q, in_program_order), 40)) for q in problems)
    assert kinds[Witness] >= 100
    assert in_program_order or kinds[Conflict] >= 30


def test_locations_alone_agree_with_the_reference():
    problems = random_problems(600, False, ALL_FEATURES)
    methods = ((q, location_by_location(q, repeats._solve)) for q in problems)
    assert_both_verdicts(Counter(judge(q, finish(method)) for q, method in methods), 50)


def with_one_read_changed(text, rng, values):
    lines = text.splitlines()
    index = rng.choice([index for index, line in enumerate(lines) if line.count("==") == 1])
    if ":=" not in lines[index]:
        lines[index] = f"{lines[index].partition('==')[0]}== {rng.randint(0, values)}"
    return "\n".join(lines)


def near_misses(count, names, **shape):
    rng = random.Random(count)
    for seed in range(count):
        name = rng.choice(names)
        text = simulate(name, Shape(seed=seed, **shape))
        text = with_one_read_changed(text, rng, shape["values"])
        if problem := problem_of(parse(text), load_model(name)):
            yield problem


def test_a_narrow_sweep_backs_up_to_the_right_answer(monkeypatch):
    retreats = []
    back_to = Checkpoints.back_to
    monkeypatch.setattr(Checkpoints, "back_to", lambda *a: retreats.append(a) or back_to(*a))
    problems = near_misses(60, ["sc", "tso"], ops=60, threads=6, locations=3, values=8)
    kinds = Counter(judge(q, finish(swept(q, Heuristic(width=1))), "smt") for q in problems)
    assert_both_verdicts(kinds, 3)
    assert not kinds[type(None)]
    assert len(retreats) >= 20


def test_windows_refute_only_what_is_inconsistent(monkeypatch):
    monkeypatch.setattr(windows, "_MARGIN", 1)
    monkeypatch.setattr(proposals, "_TINY", 0)
    names = ["sc", "tso", "causal", "cache"]
    problems = near_misses(80, names, ops=72, threads=3, locations=2, values=12)
    assert_both_verdicts(Counter(judge(q, finish(proposed(q), 300), "smt") for q in problems), 10)


def test_states_that_differ_in_one_of_many_locations_stay_apart():
    problems = near_misses(40, ["sc"], ops=240, threads=3, locations=50, values=2)
    assert_both_verdicts(
        Counter(judge(q, finish(swept(q, Heuristic())), "smt") for q in problems), 1
    )
