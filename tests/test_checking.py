import doctest
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from corpus import ROOT, verdicts

import mmsat
from mmsat import decide, precedents
from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.workloads.machines import Shape, simulate

STORE_BUFFERING = "0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0"


def test_the_package_docstring_runs():
    assert doctest.testmod(mmsat) == (0, 3)


def test_a_result_is_true_when_consistent_and_raises_when_unknown():
    trace = mmsat.parse(STORE_BUFFERING)
    assert mmsat.check(trace, "TSO")
    assert not mmsat.check(trace)
    unknown = mmsat.check(mmsat.parse(simulate("sc", Shape(ops=50_000))), timeout=1e-9)
    assert unknown.verdict == "unknown"
    with pytest.raises(mmsat.UndecidedError, match="timed out"):
        bool(unknown)


def test_assert_consistent_fails_with_the_explanation():
    trace = mmsat.parse(STORE_BUFFERING)
    mmsat.assert_consistent(trace, "tso")
    with pytest.raises(AssertionError, match="program order"):
        mmsat.assert_consistent(trace, "sc")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": "alpha"}, "expected a file or one of"),
        ({"model": "linearizable"}, "linearizable does not apply: real time needs stamps"),
        ({"backend": "magic"}, "expected one of: lazy"),
        ({"backend": "lazy:kissat404"}, "not incremental"),
        ({"timeout": -1}, "timeout"),
        ({"timeout": float("nan")}, "timeout"),
    ],
)
def test_a_bad_request_names_its_cause(arguments, message):
    with pytest.raises(mmsat.InputError, match=message):
        mmsat.check(mmsat.parse(STORE_BUFFERING), **arguments)


@pytest.mark.parametrize("call", [mmsat.check, mmsat.classify])
@pytest.mark.parametrize("not_a_trace", [None, STORE_BUFFERING])
def test_anything_but_a_trace_is_a_type_error(call, not_a_trace):
    with pytest.raises(TypeError, match=r"mmsat\.parse"):
        call(not_a_trace)


def test_a_rejected_witness_or_a_crash_is_unknown_and_called_a_bug():
    trace, sc = mmsat.parse(STORE_BUFFERING), mmsat.load_model("sc")
    for_tso = mmsat.check(trace, "tso").decision.witness
    for backend in (lambda *_: for_tso, lambda *_: 1 / 0):
        decision = decide.decide(trace, sc, backend, Budget())
        assert decision.verdict == "unknown"
        assert "bug in mmsat" in decision.reason


def test_calls_from_several_threads_give_the_same_verdicts():
    cases = verdicts()[:200]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda case: mmsat.check(case.trace, "causal").verdict, cases)
    assert list(found) == [case.verdict("causal") for case in cases]


@pytest.mark.parametrize("machine", ["sc", "tso", "wmo", "ra", "pc", "causal", "pram", "slow"])
@pytest.mark.parametrize("bug", [False, True])
def test_classify_gives_the_verdicts_of_separate_checks(machine, bug):
    trace = mmsat.parse(simulate(machine, Shape(ops=2000, fences=0.02, bug=bug)))
    for name, result in mmsat.classify(trace).items():
        assert result.verdict == mmsat.check(trace, name).verdict != "unknown", name
        assert result or result.core


@pytest.mark.parametrize("flaw", [{}, {"misread": True}])
def test_classify_solves_the_whole_trace_only_a_few_times(flaw):
    trace = mmsat.parse(simulate("sc", Shape(ops=5000, **flaw)))
    whole = []

    def counting(part, model, budget):
        whole.append(part is trace)
        return find_backend("lazy")(part, model, budget)

    memory = precedents.Precedents(trace, counting)
    for name in mmsat.classify(trace):
        memory.decide(mmsat.load_model(name), Budget())
    assert 1 <= sum(whole) <= (5 if flaw else 1)


def test_the_example_in_the_library_manual_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
    exec(example, {})


@pytest.mark.parametrize("loaded", ["0", "?"])
def test_an_uncertain_update_is_refused_where_updates_are_split(loaded):
    trace = mmsat.parse(f"0: maybe {{ x == {loaded}; x := 1 }}\nfinal x == 0")
    assert mmsat.check(trace, "rvwmo").verdict == "consistent"
    with pytest.raises(mmsat.InputError, match="line 1 can't be 'maybe'"):
        mmsat.check(trace, "armv8")
