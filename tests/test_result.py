import json
import pickle
import re
import subprocess
import sys
from importlib import import_module

import pytest
from corpus import ROOT
from litmus_tests import MESSAGE_PASSING

from mmsat.checking import check, classify
from mmsat.decide import Decision, Verdict
from mmsat.errors import UndecidedError
from mmsat.formats import parse, read
from mmsat.model.catalogue import load_model, parse_model
from mmsat.result import Result

STORE_BUFFERING = parse("# sb\n0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0")


def views(model, trace=STORE_BUFFERING):
    return dict(check(trace, model).witness)


def test_a_consistent_result_has_a_witness_and_no_core():
    result = check(STORE_BUFFERING, "tso")
    assert result
    assert (result.core, result.relaxed, result.proof, result.core_text()) == (None, None, None, "")
    assert result.to_json() == {"model": "tso", "verdict": "consistent", "checked": True}
    assert str(result) == "consistent under tso (sb)"
    ((view, order),) = (each.values() for each in result.to_json(witness=True)["witness"])
    assert (view, sorted(order)) == ("all", [2, 3, 4, 5])


def test_an_inconsistent_result_has_a_core_and_no_witness():
    result = check(STORE_BUFFERING, "sc")
    assert not result
    assert (result.witness, result.core, result.relaxed) == (None, [2, 3, 4, 5], [])
    assert list(json.loads(json.dumps(result.to_json()))) == [
        "model",
        "verdict",
        "checked",
        "blame",
        "core",
        "proof",
    ]
    assert result.to_json(explain=False) == {
        "model": "sc",
        "verdict": "inconsistent",
        "checked": True,
    }
    assert result.to_text(explain=False) == "inconsistent under sc (sb)"


def test_an_unknown_result_gives_its_reason_and_has_no_truth():
    result = Result(STORE_BUFFERING, load_model("sc"), Decision(Verdict.UNKNOWN, reason="too hard"))
    assert result.to_json()["reason"] == "too hard"
    assert str(result) == "unknown under sc (sb): too hard"
    with pytest.raises(UndecidedError):
        bool(result)


def test_a_witness_is_split_into_its_views():
    assert views("cache") == {"location x": [5, 2], "location y": [3, 4]}
    assert views("pram") == {"thread 0": [2, 3, 4], "thread 1": [4, 5, 2]}
    assert list(views("sra")) == ["location x", "location y", "writes"]
    assert views("slow")["thread 1, location x"] == [5, 2]
    assert list(views(parse_model("serialize W serialize W"))) == [
        *("writes (family 1)", "writes (family 2)")
    ]


def test_a_witness_reads_as_a_table_for_each_view():
    result = check(parse("0: x := 1\n1: x == 1\n1: y == 0\n2: maybe { y == 7; y := 1 }"), "cache")
    assert result.to_json(witness=True)["omitted"] == [4]
    assert result.to_text(witness=True).splitlines() == [
        "consistent under cache",
        "  An order for the view of location x:",
        "    line 1  0: x := 1",
        "    line 2  1: x == 1                    reads line 1",
        "  An order for the view of location y:",
        "    line 3  1: y == 0                    reads the initial value",
        "  Never happened:",
        "    line 4  2: maybe { y == 7; y := 1 }",
    ]


def test_a_classification_names_the_frontier_and_explains_the_weakest_failures():
    results = classify(parse("0: x := 1\n0: y := 1\n1: y == 1\n1: x == 0"))
    assert sorted(results.strongest) == ["armv8", "gdo+gwo", "power", "pso", "rc11", "rvwmo"]
    assert sorted(results.weakest_failing) == ["gpo", "pram", "ra"]
    headings = [line.strip() for line in str(results).splitlines() if "consistent under" in line]
    assert len(headings) == 2  # gpo and pram are equal, so one stands for both
    assert "inconsistent under pram" in headings
    assert "left out:     linearizable" in str(results)
    assert "under" not in results.to_text(explain=False)
    assert "consistent under pso" in results.to_text(witness=True, explain=False)


def test_reports_and_explanations_import_nothing_from_above_them():
    above = {"explain": "report|result|decide|certify|checking", "report": "result|checking"}
    for folder, modules in above.items():
        for path in (ROOT / "mmsat" / folder).rglob("*.py"):
            assert not re.search(rf"(from|import) mmsat\.({modules})\b", path.read_text()), path


def test_a_plain_verdict_loads_no_explaining_or_drawing():
    script = (
        "import sys, mmsat; mmsat.check(mmsat.parse('0: x == 1')).to_text(explain=False);"
        "print([m for m in sys.modules if m.startswith(('mmsat.explain', 'xml', 'numpy'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_litmus_test_under_axioms_loads_no_backend_and_no_checker_of_views():
    script = (
        f"import sys; from mmsat import litmus; litmus.run(litmus.read({str(MESSAGE_PASSING)!r}));"
        "print({'mmsat.backends.lazy', 'mmsat.verify.witness'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("package", ["mmsat", "mmsat.verify"])
def test_a_package_has_each_name_that_it_lists(package):
    module = import_module(package)
    assert set(module.__all__) <= set(dir(module))
    assert [getattr(module, name).__name__ for name in module.__all__] == module.__all__
    assert not hasattr(module, "nothing")


@pytest.mark.parametrize("backend", ["lazy", "sat", "smt", "reference"])
@pytest.mark.parametrize("extra", ["", "2: x := 1", "2: maybe x := 2", "2: x == 7"])
def test_results_pass_between_processes_with_their_evidence(backend, extra):
    trace = parse(f"0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0\n{extra}")
    original = classify(trace, backend=backend)
    copied = pickle.loads(pickle.dumps(original))
    assert copied.to_text(witness=True) == original.to_text(witness=True)
    for name, result in original.items():
        assert copied[name].to_json(witness=True) == result.to_json(witness=True)
        assert copied[name].to_svg() == result.to_svg()


@pytest.mark.parametrize("step", ["Blamer", "prove_core", "Narrator"])
def test_a_failure_while_explaining_keeps_every_verdict(monkeypatch, step):
    monkeypatch.setattr(f"mmsat.report.explanation.{step}", lambda *_: 1 / 0)
    results = classify(parse("0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0"))
    for text in (results.to_text(), results._repr_html_()):
        assert "There is no explanation: this is a bug" in text
        assert "tso" in text
    record = results["sc"].to_json()
    assert (record["verdict"], record["checked"]) == ("inconsistent", True)
    assert ("ZeroDivisionError" in record.get("unexplained", "")) == (step != "Narrator")


def test_a_long_core_with_many_views_is_explained():
    result = check(next(read(ROOT / "tests/data/reports/explanation-crashes.trace")), "gwo")
    assert "inconsistent under gwo" in result.to_text()
    assert result.unexplained is None
