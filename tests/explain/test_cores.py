import random
import re

import pytest
from cores import assert_good_core, cut
from corpus import MODELS, verdicts
from replay import replay
from strategies import ALL_FEATURES, FEATURES, random_model, random_trace

from mmsat.backends import BACKENDS
from mmsat.checking import check
from mmsat.decide import Decision, Verdict, refusal
from mmsat.evidence import Conflict
from mmsat.formats import parse
from mmsat.model.catalogue import load_model, parse_model
from mmsat.result import Result
from mmsat.workloads import programs
from mmsat.workloads.machines import Shape, simulate

PADDED = "0: z := 1\n0: x := 1\n0: y == 0\n1: z == 1\n1: y := 1\n1: sync\n1: x == 0\n"
WRAPPED = "0: x := 4294967295\n0: x := 2\n0: x == -1\n"


def explained(text, model="sc"):
    result = check(parse(text), model)
    replay(result.trace, result.model, result.to_json())
    return result


def refuted_with(suspects, text=PADDED):
    decision = Decision(Verdict.INCONSISTENT, conflict=Conflict(suspects))
    return Result(parse(text), load_model("sc"), decision)


def test_cores_in_the_corpus_are_minimal_and_fail_alone():
    for number, case in enumerate(verdicts()):
        model = MODELS[number % len(MODELS)]
        if model not in case.allowed:
            assert_good_core(case.text, check(case.trace, model))


def test_cores_of_random_traces_under_random_models_are_minimal_and_fail_alone():
    rng, judged = random.Random(7), 0
    while judged < 300:
        waits = rng.random() < 0.3
        text = random_trace(rng, ALL_FEATURES if waits else FEATURES)
        model = rng.choice([load_model(rng.choice(MODELS)), parse_model(random_model(rng, waits))])
        trace = parse(text)
        if not refusal(trace, model) and not (result := check(trace, model)):
            assert_good_core(text, result)
            judged += 1


@pytest.mark.parametrize("backend", [name for name in BACKENDS if name in "lazy sat smt reference"])
def test_every_backend_gives_a_core(backend):
    assert_good_core(PADDED, check(parse(PADDED), "sc", backend=backend))


@pytest.mark.parametrize("suspects", [None, list, lambda: [0, 3], lambda: range(7)])
def test_suspects_are_only_a_hint(suspects):
    assert_good_core(PADDED, refuted_with(suspects))


def test_a_long_run_of_suspects_shrinks_to_the_bug():
    text = simulate("sc", Shape(ops=20_000, threads=4, bug=True))
    result = refuted_with(lambda: range(20_000), text)
    result.explain_seconds = 600
    assert result.minimal
    assert len(result.core) <= 12


@pytest.mark.parametrize("model", ["sc", "tso", "wmo", "ra", "gdo", "pc"])
def test_a_planted_bug_takes_at_most_a_dozen_lines(model):
    for seed in range(4):
        text = simulate("sc", Shape(ops=2000, threads=16, locations=16, seed=seed, bug=True))
        assert len(explained(text, model).core) <= 12


def test_a_lost_update_after_many_adds_is_three_lines():
    adds = [f"{n % 4}: add n 1 -> {n}" for n in range(100_000)]
    result = check(parse("\n".join([*adds, "4: add n 1 -> 99999"])))
    assert (result.core, result.relaxed) == ([99_999, 100_000, 100_001], [99_999])
    assert "2: n := 99999\n" in result.core_text()


def test_a_remembered_shape_keeps_the_relaxed_events_of_the_trace_at_hand():
    stale = "0: x := 6\n0: x == 5\n"
    assert explained(f"0: x := 4\n0: x := 5\n{stale}").relaxed == []
    assert explained(f"0: x := 4\n0: {{ x == 4; x := 5 }}\n{stale}").relaxed == [2]


def test_a_fence_that_views_ignore_is_no_part_of_a_core_or_a_witness():
    buffering = "0: x := 1\n0: fence\n0: fence r,r\n0: y == 0\n1: y := 0x1\n1: {}\n1: x == 0"
    assert explained(buffering.format("fence rw,rw"), "tso").core == [1, 2, 4, 5, 6, 7]
    witness = check(parse(buffering.format("fence w,w")), "tso").to_text(witness=True)
    assert "1: y := 0x1" in witness
    assert "w,w" not in witness


def test_a_read_keeps_every_possible_source():
    assert explained("0: x := 1\n0: x := 2\n0: x := 3\n0: x == 1\n0: y := 1\n0: x := 1").core == [
        *(1, 2, 4, 6)
    ]


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("init x := 5\ninit y := 5\n0: x := 1\n0: x == 5", [1, 3, 4]),  # a source
        ("init x := 5\n0: x == 0", [1, 2]),  # or else 0 would be a source
        ("init x := 5\n0: x := 1\n0: x := 2\n0: x == 1", [2, 3, 4]),
        ("0: [w] x := 1\n0: x := 1\n0: [r] x == 1\nw -> r", [1, 2, 3, 4]),
        ("0: [w] x := 1\n0: x := 2\n0: [r] x == 1\nw -> r", [1, 2, 3]),
        ("0: x := 1\n0: y := 1\n0: x := 2\nfinal y == 1\nfinal x == 1", [1, 3, 5]),
    ],
)
def test_init_pin_and_final_lines_stay_only_where_needed(text, core):
    assert explained(text).core == core


@pytest.mark.parametrize(
    ("text", "model", "core"),
    [
        ("0: y == 0\n0: x := 1\nfinal x == 7", "sc", [2, 3]),
        ("0: y := 1 @ 1:2\n1: x == 7", "linearizable", [1, 2]),
        ("0: x := 255\n0: x := 2\n0: x == -1\n1: add8 x 9 -> 2", "sc", [1, 2, 3, 4]),
        (f"{WRAPPED}1: wait x 2 -> timed-out\n1: wait32 x 2 -> timed-out", "sc", [1, 2, 3, 5]),
        (f"{WRAPPED}1: wait32 x 2 -> ok\n2: notify x 1 -> 1", "sc", [1, 2, 3, 4, 5]),
    ],
)
def test_a_core_keeps_the_operation_stamp_or_width_that_its_lines_are_read_by(text, model, core):
    result = explained(text, model)
    assert result.core == core
    alone = check(cut(text, core), model)
    assert alone.proof["kind"] == result.proof["kind"]


def test_a_lost_wake_up_leaves_out_the_wake_ups_that_worked():
    worked = "0: wait f 0 -> ok\n1: notify f 1 -> 1\n"
    lost = "0: wait f 0 -> blocked\n1: f := 1\n1: notify f 1 -> 0"
    assert explained(worked + lost).core == [3, 4, 5]


def test_a_wrong_count_of_wake_ups_takes_just_enough_waits():
    assert explained("0: wait f 0 -> ok\n" * 50 + "1: notify f 1 -> 1").core == [1, 2, 51]


def test_out_of_time_the_verdict_stands_and_the_core_is_marked():
    result = check(parse(simulate("sc", Shape(ops=200, bug=True))))
    result.explain_seconds = 0
    record = result.to_json()
    assert (record["verdict"], record["minimal"]) == ("inconsistent", False)
    assert "may not be minimal" in str(result)
    assert not check(parse(result.core_text()))


@pytest.mark.parametrize("program", ["lock", "counter"])
def test_a_core_that_repeated_values_make_long_is_told_briefly(program):
    result = check(parse(programs.simulate(program, Shape(ops=8000, bug=True))))
    result.explain_seconds = 0.5
    assert len(result.core) > 60
    assert len(str(result).splitlines()) <= 20


@pytest.mark.parametrize("program", ["lock", "peterson"])
@pytest.mark.parametrize("seed", range(3))
def test_a_broken_lock_shows_both_threads_reading_one_count(program, seed):
    result = check(parse(programs.simulate(program, Shape(ops=4000, bug=True, seed=seed))))
    counts = re.findall(r"counter == (\d+)", str(result))
    assert len(counts) > len(set(counts))
