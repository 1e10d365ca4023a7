"""The limits of the reference backend. Its verdicts are tested with the other backends'."""

import pytest

from mmsat.backends.reference import axioms, schedules
from mmsat.backends.reference.search import MAX_EVENTS
from mmsat.checking import check
from mmsat.errors import InputError
from mmsat.formats import parse
from mmsat.model.catalogue import parse_model

# Every order of the writes is tried before the last two lines prove hopeless.
HARD = "".join(f"{n}: x{n} := 1\n" for n in range(40)) + "0: y := 1\n0: y == 0"


def ladder(events):
    return parse("".join(f"0: x := {n % 2}\n1: x == {n % 2}\n" for n in range(events // 2)))


@pytest.mark.parametrize("model", ["sc", "pc"])
def test_a_trace_at_the_limit_is_decided(model):
    assert check(ladder(MAX_EVENTS), model, backend="reference").verdict == "consistent"


def test_a_trace_past_the_limit_is_unknown():
    result = check(ladder(MAX_EVENTS + 2), backend="reference")
    assert result.verdict == "unknown"
    assert f"at most {MAX_EVENTS} events" in result.reason


def test_a_long_search_ends_with_its_budget():
    assert "timed out" in check(parse(HARD), backend="reference", timeout=0.05).reason


def test_a_long_search_ends_before_it_fills_memory(monkeypatch):
    monkeypatch.setattr(schedules, "MAX_STATES", 100)
    assert "100 dead ends" in check(parse(HARD), backend="reference").reason


def test_a_search_under_axioms_ends_whatever_the_final_values_are(monkeypatch):
    monkeypatch.setattr(axioms, "MAX_CANDIDATES", 100)
    trace = parse("".join(f"0: x := {n}\n" for n in range(1, 30)) + "final x == 1")
    result = check(trace, parse_model("acyclic po | co"), backend="reference")
    assert "100 executions" in result.reason


def test_it_takes_no_solver():
    with pytest.raises(InputError, match="uses none"):
        check(ladder(2), backend="reference:glucose4")
