import random

import pytest
from corpus import public

from mmsat.checking import check
from mmsat.explain.moments import moments_of
from mmsat.explain.scenes import find_scene
from mmsat.formats import parse, read
from mmsat.model.catalogue import load_model
from mmsat.workloads import programs
from mmsat.workloads.machines import Shape, simulate


def stale(place, threads=(0, 1)):
    writer, reader = threads
    return [f"{writer}: {place} := 1", f"{writer}: {place} := 2"] + [
        f"{reader}: {place} == {value}" for value in (2, 1)
    ]


def register(rounds, wrong):
    """One client writes 1 and 2 in turn, and another reads each, but the old one when `wrong`."""
    lines = []
    for n in range(rounds):
        lines.append(f"0: x := {n % 2 + 1} @ {4 * n}:{4 * n + 1}")
        lines.append(f"1: x == {(n + (n in wrong)) % 2 + 1} @ {4 * n + 2}:{4 * n + 3}")
    return "\n".join(lines)


def recording(name):
    return next(read(public(f"recorded/{name}")))


@pytest.mark.parametrize("model", ["sc", "tso", "causal", "rvwmo"])
def test_of_several_violations_the_first_is_blamed(model):
    later = [line for n in range(30) for line in (*stale(f"y{n}", (2, 3)), f"4: z{n} == 7")]
    result = check(parse("\n".join(stale("x") + later)), model)
    assert result.blame == result.core == result.to_json()["blame"] == [1, 2, 3, 4]


def test_stamps_say_what_is_first():
    assert check(parse("0: x == 7 @ 8:9\n1: y == 7 @ 1:2\n2: z == 7 @ 4:5")).blame == [2]


def test_sources_that_fail_for_one_reason_are_dismissed_together():
    result = check(parse(register(100, {41, 70, 90})), "linearizable")
    assert result.blame == [81, 83, 84]
    assert str(result).endswith(
        "For line 84, every other write of 1 to x ended before line 83 began (20), "
        "or began after line 84 ended (29)."
    )
    assert result.to_json()["scene"]["dismissed"] == [
        {"read": 84, "reason": "ended-before", "writes": 20, "by": 83},
        {"read": 84, "reason": "began-after", "writes": 29, "by": 84},
    ]
    assert not check(parse(result.core_text()), "linearizable")
    assert "line 84: x == 1" in result.to_svg()


@pytest.mark.parametrize("model", ["sc", "tso"])
@pytest.mark.parametrize("layout", [{}, {"interleaved": True}, {"stamps": True}])
def test_two_threads_inside_one_lock_are_shown_as_that(model, layout):
    result = check(parse(programs.simulate("lock", Shape(ops=2000, bug=True, **layout))), model)
    assert len(result.blame) == 9
    assert "Two threads were inside one lock" in str(result)
    assert "further off" not in str(result)
    assert result.to_svg()


def test_a_lock_that_real_time_shows_broken():
    turns = [
        f"{n % 3}: {{ m == 0; m := 1 }} @ {4 * n}:{4 * n + 1}\n{n % 3}: m := 0 @ {end}:{end + 1}"
        for n in range(40)
        for end in [4 * n + (6 if n == 20 else 2)]
    ]
    result = check(parse("\n".join(turns)), "linearizable")
    assert result.blame == [41, 42, 43, 44]
    assert result.to_json()["scene"]["sections"] == [
        {"acquire": 41, "release": 42},
        {"acquire": 43, "release": 44},
    ]


def test_a_count_that_fails_is_traced_to_where_it_first_does():
    text = programs.simulate("counter", Shape(ops=4000, bug=True, interleaved=True))
    values = [line.rpartition(" ")[2] for line in text.splitlines()]
    twice = next(n for n in range(1, len(values)) if values[n] == values[n - 1])
    result = check(parse(text))
    assert result.blame == [twice - 1, twice, twice + 1]
    assert "for no short reason" in str(result)


def test_a_long_cycle_is_blamed_in_part():
    ring = "\n".join(f"{n}: x{n} := 1\n{n}: x{(n + 1) % 15} == 0" for n in range(15))
    result = check(parse(ring))
    assert (len(result.core), len(result.blame)) == (30, 20)


@pytest.mark.parametrize("model", ["linearizable", "sc", "tso"])
def test_a_scene_that_assumes_nothing_is_never_found_in_a_consistent_trace(model):
    rng = random.Random(5)
    for seed in range(6):
        extra = {"uncertain": 0.1} if model == "linearizable" else {}
        shape = Shape(ops=60, seed=seed, values=2, locations=2, rmws=0.3, stamps=True, **extra)
        lock = seed % 2 and model != "linearizable"
        trace = parse(
            programs.simulate("lock", Shape(ops=90, seed=seed)) if lock else simulate(model, shape)
        )
        suspects = {rng.randrange(trace.size)}
        scene = find_scene(trace, load_model(model), moments_of(trace), suspects, 0.5)
        assert not scene or scene.assumes


def test_the_stale_replica_is_caught_at_its_first_read():
    assert check(recording("redis-stale.edn.gz")).blame == [2214, 2294, 2310]


def test_the_recorded_queue_shows_store_buffering():
    result = check(recording("x86-queue.trace.gz"), "sc")
    assert len(result.blame) <= 8
    assert str(result).count(", which line") == 2


def test_an_acquire_that_may_have_happened_does_not_hide_a_lock():
    turns = [f"0: {{ m == 0; m := 1 }} @ {n}0:{n}1\n0: m := 0 @ {n}2:{n}3" for n in range(1, 30)]
    both = [f"{thread}: {{ m == 0; m := 1 }} @ 400:410" for thread in (1, 2)]
    text = "\n".join([*turns, *both, "3: maybe { m == 0; m := 1 } @ 420:"])
    result = check(parse(text), "linearizable")
    assert result.blame == [59, 60]
    assert "thread 2 held m from line 60 on" in str(result)
    assert result.to_svg()
