import csv
import json
from pathlib import Path

import pytest
import z3
from corpus import ROOT
from pysat.formula import CNF
from pysat.solvers import Minisat22

from mmsat.backends.solvers import SOLVERS
from mmsat.bench.runs import expand_backends
from mmsat.bench.suites import SUITES
from mmsat.cli import run

ROWS = Path("mmsat-bench/rows.jsonl")


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.trace").write_text("0: x := 1\n1: x := 1\n2: x == 1\n")
    return lambda *options: (run(["bench", "--no-plots", *options]), *capsys.readouterr())


def results():
    return json.loads(Path("mmsat-bench/results.json").read_text())


def test_a_comparison_leaves_a_table_rows_and_plots(bench):
    pytest.importorskip("matplotlib")
    status, table, _ = bench("a.trace", "-b", "sat", "-b", "reference", "--plots")
    assert (status, table.count("1 of 1")) == (0, 2)
    row = results()["rows"][0]
    assert (row["backend"], row["verdict"]) == ("sat", "consistent")
    assert min(row[key] for key in ("variables", "clauses", "solve_seconds", "peak_megabytes")) > 0
    assert {"format", "processor", "python-sat"} <= results().keys()
    names = {path.name for path in ROWS.parent.iterdir()}
    assert names == {"rows.jsonl", "results.csv", "results.json", "cactus.svg"}


def test_a_stopped_run_resumes_after_its_last_whole_row(bench):
    bench("a.trace", "-b", "sat")
    kept = ROWS.read_text()
    ROWS.write_text(kept + '{"case": "a.tr')
    assert bench("a.trace", "-b", "sat", "-b", "reference")[0] == 0
    assert json.loads(ROWS.read_text().removeprefix(kept))["backend"] == "reference"


def test_saved_rows_are_not_taken_for_another_trace_or_limit(bench):
    bench("a.trace", "-b", "sat")
    Path("a.trace").write_text("0: x == 1\n")
    bench("a.trace", "-b", "sat")
    assert [row["verdict"] for row in results()["rows"]] == ["inconsistent"]
    status, _, message = bench("a.trace", "-b", "sat", "--timeout", "3")
    assert status == 2
    assert "seconds 10.0, and this run 3.0" in message


@pytest.mark.parametrize("text", ["notes", "notes\n", "[1]\n", '{"format": 1}'])
def test_a_foreign_file_is_left_alone(bench, text):
    ROWS.parent.mkdir()
    ROWS.write_text(text)
    assert bench("a.trace")[0] == 2
    assert ROWS.read_text() == text


def test_a_disagreement_fails_the_run_and_keeps_the_trace(bench):
    status, _, message = bench("a.trace", "-b", "sat", "-b", "dimacs:sh -c 'echo s UNSATISFIABLE'")
    assert status == 3
    sides = "consistent by sat, the search for a proof; inconsistent by dimacs:"
    assert f"DISAGREEMENT on a.trace under sc: {sides}" in message
    (kept,) = ROWS.parent.glob("disagreement-*.trace")
    assert "2: x == 1" in kept.read_text()


def test_a_crash_is_a_row_and_the_rest_go_on(bench):
    # The solver's parent is its keeper, and the run is that one's parent.
    deadly = "dimacs:sh -c 'kill -SEGV $(ps -o ppid= -p $PPID); sleep 60'"
    assert bench("a.trace", "-b", deadly, "-b", "sat")[0] == 3
    crashed, next_run = results()["rows"]
    assert "Segmentation fault" in crashed["reason"]
    assert (crashed["verdict"], next_run["verdict"]) == ("unknown", "consistent")
    assert crashed["ending"] == "error"


@pytest.mark.parametrize(
    ("backend", "seconds", "column"),
    [
        ("dimacs:true", "60", "errors"),
        ("dimacs:sh -c 'sleep 60'", "0.2", "timeouts"),
        ("reference", "60", "too_large"),
    ],
)
def test_errors_timeouts_and_refusals_are_counted_apart(bench, backend, seconds, column):
    Path("a.trace").write_text("".join(f"0: x := {n}\n" for n in range(300)))
    status, _, message = bench("a.trace", "-b", backend, "--timeout", seconds)
    (score,) = results()["summary"]
    assert [kind for kind in ("errors", "timeouts", "too_large") if score[kind]] == [column]
    assert (status == 3) == ("failed on 1 of 1 cases" in message) == (column == "errors")


def test_rows_from_before_encodings_were_recorded_still_open(bench):
    bench("a.trace", "-b", "sat-triples")
    assert results()["rows"][0]["encoding"] == "triples"
    ROWS.write_text(ROWS.read_text().replace(', "encoding": "triples"', ""))
    assert bench("a.trace", "-b", "sat-triples")[0] == 0
    assert results()["rows"][0]["encoding"] is None


def test_exported_formulas_have_the_answers_that_they_state(bench):
    status, said, _ = bench("litmus", "a.trace", "-b", "encodings", "--export")
    assert (status, "Wrote 63 of 63" in said) == (0, True)
    entries = [*csv.DictReader(ROWS.with_name("answers.csv").read_text().splitlines())]
    assert {entry["answer"] for entry in entries} == {"sat", "unsat"}
    for entry in entries:
        text, answer = (ROWS.parent / entry["file"]).read_text(), entry["answer"]
        assert text.split("\n")[0] in (f"c status {answer}", f"(set-info :status {answer})")
        if entry["encoding"] == "difference":
            solver = z3.Solver(ctx=z3.Context())
            solver.from_string(text.partition("(check-sat)")[0])
            assert str(solver.check()) == answer
        else:
            with Minisat22(bootstrap_with=CNF(from_string=text).clauses) as solver:
                assert solver.solve() == (answer == "sat")


@pytest.mark.parametrize(
    "options",
    [
        "litmos",
        "litmus -m tso",
        "a.trace -b sat:nope",
        "a.trace --timeout nan",
        "a.trace -b lazy --export",
    ],
)
def test_bad_requests_are_refused_before_any_run(bench, options):
    assert bench(*options.split())[0] == 2
    assert not ROWS.parent.exists()


def test_groups_cover_every_solver_that_can_serve():
    assert len(expand_backends(["all", "sat:all"])) == 2 * len(SOLVERS) - 1 + 2
    assert len(expand_backends(["sat-triples:all", "encodings"])) == len(SOLVERS) + 4


def test_the_help_lists_every_suite(bench):
    words = bench("--help")[1].replace("-\n", "-").replace(",", " ").split()
    assert all(name in "".join(words) for name in SUITES)


def test_a_history_has_its_own_default_model_and_takes_an_initial_value(bench):
    history = str(ROOT / "tests/data/reports/starts-at-zero.edn")
    assert bench(history, "-b", "lazy")[0] == 2
    assert bench(history, "-b", "lazy", "--initial", "0")[0] == 0
    (row,) = results()["rows"]
    assert (row["model"], row["verdict"]) == ("linearizable", "consistent")
