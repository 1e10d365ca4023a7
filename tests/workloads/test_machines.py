import hashlib
import re
from collections import Counter
from itertools import pairwise

import pytest

from mmsat import InputError, check, parse
from mmsat.model.catalogue import built_in_models, implied_by
from mmsat.workloads.machines import MACHINES, Shape, machine_for, simulate

WITH_RMWS = ["linearizable", "sc", "tso", "pso", "wmo"]
SHAPES = [
    {},
    {"threads": 1},
    {"threads": 9, "locations": 2, "window": 2, "fences": 0.1},
    {"locations": 40, "burst": 10, "interleaved": True},
    {"skew": 30, "writes": 0.8, "stamps": True},
    {"ops": 24, "threads": 3, "locations": 2, "values": 2},
]


def verdict(machine, model, **shape):
    return check(parse(simulate(machine, Shape(**{"ops": 400} | shape))), model).verdict


def threads_of(text):
    return [int(line.partition(":")[0]) for line in text.splitlines()]


@pytest.mark.parametrize("model", built_in_models())
def test_every_model_allows_the_traces_of_its_machine(model):
    for seed, shape in enumerate(SHAPES * 2):
        assert verdict(model, model, seed=seed, **shape) == "consistent", (seed, shape)


@pytest.mark.parametrize("machine", MACHINES)
def test_no_machine_keeps_to_a_model_stronger_than_its_own(machine):
    # Without marks or fences, some of the axiomatic models say no more than `cache`.
    views = [name for name, model in built_in_models().items() if not model.axioms]
    stronger = [m for m in views if implied_by(m) > implied_by(machine)]
    shape = {"ops": 3000, "stamps": True}
    for model in stronger:
        if (machine, model) == ("sc", "linearizable"):
            continue  # its stamps are true
        verdicts = (verdict(machine, model, seed=seed, **shape) for seed in range(5))
        assert "inconsistent" in verdicts, model


def test_a_model_without_a_machine_gets_the_weakest_that_fits():
    assert [machine_for(model) for model in ("gpo", "gdo", "gwo")] == ["pram", "cache", "causal"]


@pytest.mark.parametrize("machine", WITH_RMWS)
def test_read_modify_writes_are_atomic(machine):
    assert "{" in simulate(machine, Shape(rmws=0.3))
    assert verdict(machine, machine, rmws=0.3, fences=0.05, stamps=True) == "consistent"


def test_some_uncertain_writes_happen_and_some_do_not():
    text = simulate("linearizable", Shape(ops=300, locations=1, uncertain=0.3, rmws=0.2))
    result = check(parse(text), "linearizable")
    assert result.verdict == "consistent"
    uncertain = re.findall(r"maybe .*:= (\d+)", text)
    assert {f"== {value} " in text for value in uncertain} == {True, False}


@pytest.mark.parametrize("machine", MACHINES)
def test_a_planted_bug_breaks_coherence_in_four_more_lines(machine):
    for seed, ops in enumerate([1, 2, 30, 400]):
        clean, planted = (simulate(machine, Shape(ops=ops, seed=seed, bug=b)) for b in (0, 1))
        assert len(planted.splitlines()) == len(clean.splitlines()) + 4 == ops + 4
        assert check(parse(planted), "cache").verdict == "inconsistent"


@pytest.mark.parametrize("machine", MACHINES)
def test_a_misread_changes_one_late_read_and_fits_no_model(machine):
    clean, changed = (
        simulate(machine, Shape(ops=4000, interleaved=True, misread=misread)).splitlines()
        for misread in (False, True)
    )
    (index,) = (i for i, line in enumerate(clean) if line != changed[i])
    assert index >= 3800
    assert "==" in changed[index]
    for model in ("local", "wmo"):
        assert check(parse("\n".join(changed)), model).verdict == "inconsistent"


def test_interleaving_only_moves_lines():
    grouped, mixed = (simulate("tso", Shape(interleaved=mix)) for mix in (False, True))
    assert grouped != mixed
    assert grouped.splitlines() == sorted(mixed.splitlines(), key=threads_of)


def test_skew_makes_the_first_thread_that_many_times_faster():
    counts = Counter(threads_of(simulate("pram", Shape(ops=50_000, skew=20))))
    assert counts[0] / counts[3] == pytest.approx(20, rel=0.15)


def test_a_burst_is_that_many_steps_long():
    threads = threads_of(
        simulate("pram", Shape(ops=20_000, threads=50, burst=40, interleaved=True))
    )
    assert sum(a != b for a, b in pairwise(threads)) == pytest.approx(500, rel=0.15)


def test_a_seed_gives_the_same_text_on_every_platform():
    shape = Shape(ops=2000, seed=2**64 - 1, skew=7, burst=3, fences=0.1, stamps=True, bug=True)
    text = "".join(simulate(machine, shape) for machine in MACHINES)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "608eeb88ac4ddd91"


@pytest.mark.parametrize(
    ("machine", "shape", "message"),
    [
        ("arm", {}, "expected one of: linearizable, sc"),
        ("sc", {"ops": 0}, "found ops 0, expected 1 to"),
        ("sc", {"writes": float("nan")}, "found writes nan"),
        ("sc", {"fences": 0.6, "rmws": 0.6}, "more than 1"),
        ("sc", {"bug": True, "threads": 1}, "at least 2 threads"),
        ("sc", {"uncertain": 0.1}, "only the linearizable machine"),
        ("sc", {"misread": True, "writes": 0}, "no late read"),
        ("pram", {"rmws": 0.1}, "no atomic read-modify-write"),
        ("pram", {"threads": 4096, "locations": 10**6}, "threads times locations"),
        ("pram", {"threads": 4096, "ops": 10**7}, "threads times ops"),
    ],
)
def test_an_impossible_request_is_refused(machine, shape, message):
    with pytest.raises(InputError, match=message):
        simulate(machine, Shape(**shape))
