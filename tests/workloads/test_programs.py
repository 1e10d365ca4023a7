import pytest

from mmsat import InputError, check, parse
from mmsat.workloads.programs import PROGRAMS, simulate
from mmsat.workloads.shape import Shape

SHAPES = [{"ops": 1}, {"ops": 30, "threads": 2}, {"ops": 700}, {"ops": 300, "burst": 20, "skew": 5}]


def verdict(program, **shape):
    return check(parse(simulate(program, Shape(**shape)))).verdict


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_is_sequentially_consistent_until_its_bug_is_planted(program):
    for seed, shape in enumerate(SHAPES * 3):
        assert verdict(program, seed=seed, **shape) == "consistent"
        assert verdict(program, seed=seed, bug=True, **shape) == "inconsistent"


def test_a_lost_update_shows_even_when_the_value_comes_round_again():
    for seed in range(60):
        assert verdict("xor", ops=12, threads=2, values=1, seed=seed, bug=True) == "inconsistent"


def test_the_counter_wraps_at_eight_bits():
    lines = simulate("counter", Shape(ops=258, threads=1)).splitlines()
    assert lines[255:] == [f"0: add8 counter 1 -> {old}" for old in (255, 0, 1)]


@pytest.mark.parametrize("program", ["lock", "peterson"])
def test_a_lock_is_contended_and_loses_no_count(program):
    lines = simulate(program, Shape(ops=2000, interleaved=True)).splitlines()
    counts = [int(line.split()[-1]) for line in lines if "counter :=" in line]
    assert counts == list(range(1, len(counts) + 1))
    assert 50 < len(counts) < 2000 / 6


@pytest.mark.parametrize("option", [{"fences": 0.1}, {"values": 3}, {"misread": True}])
def test_an_option_that_a_program_would_ignore_is_refused(option):
    with pytest.raises(InputError, match="has no use for"):
        simulate("lock", Shape(**option))
