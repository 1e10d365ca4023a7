import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from corpus import atomics, verdicts

from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.decide import decide
from mmsat.errors import InputError
from mmsat.formats import parse
from mmsat.model.catalogue import load_model

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")

RACE = "0: x := 1\n1: x := 2\n2: x == 2\n3: x == 1\n4: x == 1\n4: y := 1\n5: y := 1\n5: y == 1"
PROGRAMS = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])


def with_script(kind, script, budget=None):
    backend = find_backend(f"{kind}:sh -c {shlex.quote(script)}")
    return decide(parse(RACE), load_model("sc"), backend, budget or Budget())


@pytest.mark.parametrize(
    "backend", ["dimacs:cadical", "dimacs:minisat", "smtlib:cvc5", "smtlib:z3"]
)
def test_a_real_solver_gives_the_known_verdicts(backend):
    kind, name = backend.split(":")
    program = shutil.which(name, path=PROGRAMS) or pytest.skip(f"{name} is not installed")
    questions = [(case, model) for case in verdicts()[::90] for model in ("tso", "gdo+gwo", "sra")]
    for case, model in questions + [(case, "sc") for case in atomics()[:8]]:
        outside = find_backend(f"{kind}:{shlex.quote(program)}")
        assert decide(case.trace, load_model(model), outside, Budget())[0] == case.verdict(model)


@pytest.mark.parametrize(
    ("kind", "script", "reason"),
    [
        ("dimacs", "echo s UNKNOWN", "no line 's SATISFIABLE'"),
        ("dimacs", "echo s SATISFIABLE; echo v 1 2", "'v' lines that end in 0"),
        ("dimacs", "echo s SATISFIABLE; echo v 0", "no witness"),
        ("dimacs", "echo s UNSATISFIABLE; kill -9 $$", "died"),
        ("dimacs", "echo no licence >&2; exit 7", "status 7, saying 'no licence'"),
        ("smtlib", "echo unknown", "no line 'sat'"),
        ("smtlib", "echo '(error \"what\")'; echo unsat", "before any error"),
        ("smtlib", "echo sat", "no witness"),
    ],
)
def test_a_solver_s_failure_is_unknown_and_no_bug_of_ours(kind, script, reason):
    decision = with_script(kind, script)
    assert decision.verdict == "unknown"
    assert reason in decision.reason
    assert "bug" not in decision.reason


def test_a_command_may_name_the_formula_and_a_file_for_the_answer():
    script = shlex.quote('grep -q "^p cnf" "$2" && echo UNSAT > "$1"; echo s UNKNOWN')
    backend = find_backend(f"dimacs:sh -c {script} - {{result}} {{formula}}")
    trace = parse("0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0")
    assert decide(trace, load_model("sc"), backend, Budget()).verdict == "inconsistent"


def test_a_timeout_stops_the_solver():
    assert with_script("dimacs", "sleep 600", Budget(0.1)).reason.startswith("timed out")


@pytest.mark.parametrize("name", ["dimacs", "dimacs: ", "smtlib:no-such-solver", "dimacs:sh 'x"])
def test_a_command_that_can_not_run_is_bad_input(name):
    with pytest.raises(InputError):
        find_backend(name)
