"""Each method alone: in turns, a quicker one would hide its mistakes."""

import random
from collections import Counter
from contextlib import suppress
from itertools import permutations

import differential
import pytest
from corpus import ROOT
from problems import finish, judge, problem_of
from strategies import ALL_FEATURES, FEATURES, random_model, random_trace

from mmsat import buffers
from mmsat.backends import find_backend
from mmsat.backends.lazy.sources import beam, repair
from mmsat.backends.lazy.sources.alone import refute_alone
from mmsat.backends.lazy.sources.beam.checkpoints import Checkpoints
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.backends.lazy.sources.decomposition import by_locations, by_threads
from mmsat.backends.lazy.sources.methods import outright, rows_for, solve
from mmsat.backends.lazy.sources.refinement import by_refinement
from mmsat.backends.lazy.sources.stronger import under
from mmsat.backends.lazy.sources.turns import view_by_view
from mmsat.backends.lazy.sources.ungrouped import by_atoms
from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError, TangledError
from mmsat.evidence import Conflict, Witness
from mmsat.formats import parse
from mmsat.kinds import READ
from mmsat.model.catalogue import built_in_models, load_model, parse_model
from mmsat.verify import find_flaw
from mmsat.workloads import programs
from mmsat.workloads.machines import Shape, simulate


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


def split(problem):
    with suppress(TangledError):
        return by_cases(problem, 10_000)
    return None


def assert_both_verdicts(kinds, least):
    assert kinds[Witness] >= least
    assert kinds[Conflict] >= least


def test_beam_search_agrees_with_the_reference():
    problems = random_problems(1500, True, ALL_FEATURES, events=11, threads=4)
    assert_both_verdicts(Counter(judge(q, finish(beam.freely(q))) for q in problems), 200)


def test_a_read_that_is_refuted_alone_refutes_the_trace():
    kinds = Counter()
    for problem in random_problems(300, True, events=11, threads=2):
        for event in range(problem.trace.size):
            if problem.trace.kind[event] & READ:
                with suppress(TangledError):
                    kinds[judge(problem, refute_alone(problem, event))] += 1
    assert kinds[Conflict] >= 20


def test_an_uncertain_event_does_not_wait_for_a_twin_that_cannot_move():
    reports = ROOT / "tests" / "data" / "reports"
    trace = parse((reports / "twin-maybes.trace").read_text())
    problem = problem_of(trace, load_model(reports / "twin-maybes.model"))
    assert judge(problem, finish(beam.freely(problem))) is Witness


def test_beam_search_agrees_with_the_reference_where_many_events_are_uncertain():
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
            kinds[judge(problem, finish(beam.freely(problem)))] += 1
    assert_both_verdicts(kinds, 100)


def test_beam_search_by_the_outline_agrees_with_the_reference():
    problems = random_problems(300, True, {"waits"}, events=11, threads=4, locations=1)
    assert_both_verdicts(Counter(judge(q, finish(beam.by_the_outline(q))) for q in problems), 30)


def test_repair_finds_nearly_every_witness_and_no_wrong_one():
    found = missed = 0
    for problem in random_problems(1500, True, FEATURES - {"uncertain"}, events=12, threads=4):
        if judge(problem, finish(repair.from_the_log(problem), 5)) is Witness:
            found += 1
        elif problem.model in built_in_models().values():
            answer = find_backend("reference")(problem.trace, problem.model, Budget())
            missed += isinstance(answer, Witness)
    assert found >= 200
    assert missed * 20 < found


@pytest.mark.parametrize("name", ["tso", "pso", "wmo", "rvwmo", "armv8"])
@pytest.mark.parametrize("values", [2, 16])
def test_repair_mends_the_log_of_a_weak_machine(name, values):
    shape = Shape(ops=3000, threads=6, values=values, rmws=0.05, fences=0.05, interleaved=True)
    problem = problem_of(parse(simulate(name, shape)), load_model(name))
    assert finish(repair.as_logged(problem)) is None
    assert judge(problem, finish(repair.from_the_log(problem), 2000)) is Witness


def test_repair_forwards_no_write_to_an_update():
    """No rule of this model keeps the two in order."""
    trace = parse("0: x := 1\n0: { x == 1; x := 2 }\nfinal x == 1")
    problem = problem_of(trace, parse_model("serialize all forwarding"))
    assert judge(problem, finish(repair.from_the_log(problem), 50)) is not Witness


@pytest.mark.parametrize("name", ["tso", "wmo", "rvwmo", "armv8"])
@pytest.mark.parametrize(
    "text",
    ["0: x := 1\n0: x == 2\n0: x == 2\n1: x := 2", "0: x == 1\n0: x == 0\n1: x := 1\n2: x := 0"],
    ids=["forwarded", "reread"],
)
def test_repair_takes_a_hint_that_is_out_of_program_order(name, text):
    problem = problem_of(parse(text), load_model(name))
    for hint in permutations(range(4)):
        answer = finish(repair.from_a_hint(problem, buffers.ints_of(hint)), 50)
        assert judge(problem, answer) is Witness


def test_repair_finds_no_wrong_witness_from_any_hint():
    rng, kinds = random.Random(0), Counter()
    for problem in random_problems(1000, True, FEATURES - {"uncertain"}, events=12, threads=3):
        hint = buffers.ints_of(rng.sample(range(problem.trace.size), problem.trace.size))
        kinds[judge(problem, finish(repair.from_a_hint(problem, hint), 5))] += 1
    assert kinds[Witness] >= 100


def test_repair_sees_the_clock_within_one_search():
    text = simulate("sc", Shape(ops=4000, threads=16, values=8))
    problem = problem_of(parse(text), load_model("sc"))
    problem.budget.cancelled = True
    with pytest.raises(OutOfTimeError):
        finish(repair.from_the_log(problem), 30)


def test_repair_keeps_sized_accesses_whole():
    shape = Shape(ops=3000, threads=6, sizes=True, interleaved=True)
    problem = problem_of(parse(simulate("rvwmo", shape)), load_model("rvwmo"))
    assert len(problem.trace.group)
    assert judge(problem, finish(repair.from_the_log(problem), 2000)) is Witness


def test_an_order_of_atoms_is_a_hint_though_it_leaves_out_an_uncertain_write():
    trace = parse("0: M16[0] := 1\n1: M16[0] == 1\n1: M8[0] := 1\n2: maybe M8[1] := 7")
    problem = problem_of(trace, load_model("sc"))
    assert judge(problem, finish(by_atoms(problem))) is Witness


@pytest.mark.parametrize("name", built_in_models())
def test_an_order_for_sc_serves_every_weaker_model(name):
    trace = parse(programs.simulate("lock", Shape(ops=600, stamps=True)))
    stronger = "linearizable" if name == "linearizable" else "sc"
    problem = problem_of(trace, load_model(name))
    assert judge(problem, finish(under(stronger, beam.freely)(problem))) is Witness


def test_no_stronger_model_is_tried_where_an_update_read_its_own_half():
    trace = parse("0: { x == 1; x := 1 }\n1: y := 1\n2: y := 1\n3: y == 1")
    problem = problem_of(trace, load_model("armv8"))
    assert (
        finish(under("sc", lambda _: pytest.fail("it has a read with no source"))(problem)) is None
    )


def test_refinement_decides_every_model():
    kinds = Counter(judge(q, finish(by_refinement(q))) for q in random_problems(1000, False))
    assert_both_verdicts(kinds, 100)
    assert kinds[type(None)] < 10


def test_splitting_on_sources_decides_every_model():
    kinds = Counter(judge(q, split(q)) for q in random_problems(600, False, events=8))
    assert_both_verdicts(kinds, 50)


def test_views_in_turn_agree_with_the_reference():
    problems = (q for q in random_problems(600, False) if not q.presence.optional)
    assert Counter(judge(q, finish(view_by_view(q), 40)) for q in problems)[Witness] >= 100


def test_threads_apart_agree_with_the_reference():
    problems = random_problems(1500, False, ALL_FEATURES, events=6, threads=4, locations=4)
    assert_both_verdicts(Counter(judge(q, finish(by_threads(solve, q))) for q in problems), 20)


def test_locations_alone_agree_with_the_reference():
    problems = random_problems(600, False, ALL_FEATURES)
    methods = ((q, by_locations(solve, q)) for q in problems)
    assert_both_verdicts(Counter(judge(q, finish(method)) for q, method in methods), 50)


def test_an_update_of_an_unknown_value_may_restore_memory_later():
    text = "1: x := 2\n1: x == 0\n1: x == ?\n1: x := 1\n2: { x == ?; x := 0 }\nfinal x == 1"
    problem = problem_of(parse(text), load_model("tso"))
    assert judge(problem, finish(beam.freely(problem))) is Witness


def test_every_row_of_the_table_agrees_with_sat_alone():
    rng, answered = random.Random(0), Counter()
    kinds = [differential.unknowns, differential.sizes, differential.transactions]
    for kind in [*kinds, differential.realistic] * 40:
        case = kind(rng)
        problem = problem_of(parse(case.trace), parse_model(case.model))
        if not problem or problem.model.axioms or len(problem.trace.unknown_initial):
            continue
        for row in [] if outright(problem) else rows_for(problem):
            answer = finish(row.method(problem), 12)
            if isinstance(answer, Witness):
                assert find_flaw(problem.trace, problem.model, answer, Budget()) is None
            elif answer:
                truth = find_backend("sat")(problem.trace, parse_model(case.model), Budget())
                assert isinstance(truth, Conflict)
            answered[row.name] += answer is not None
    assert len(+answered) >= 15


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


def test_a_narrow_beam_backs_up_to_the_right_answer(monkeypatch):
    retreats = []
    back_to = Checkpoints.back_to
    monkeypatch.setattr(Checkpoints, "back_to", lambda *a: retreats.append(a) or back_to(*a))
    problems = near_misses(60, ["sc", "tso"], ops=60, threads=6, locations=3, values=8)
    kinds = Counter(judge(q, finish(beam._by(q, Heuristic(width=1))), "smt") for q in problems)
    assert_both_verdicts(kinds, 3)
    assert not kinds[type(None)]
    assert len(retreats) >= 20


def test_states_that_differ_in_one_of_many_locations_stay_apart():
    problems = near_misses(40, ["sc"], ops=240, threads=3, locations=50, values=2)
    assert_both_verdicts(Counter(judge(q, finish(beam.freely(q)), "smt") for q in problems), 1)
