import json
from pathlib import Path

import pytest
import z3
from pysat.formula import CNF
from pysat.solvers import Solver

from mmsat.backends.solvers import SOLVERS
from mmsat.bench.reduction import three_sat_trace
from mmsat.cli import run

STORE_BUFFERING = "0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0\n"
REPEATS = "0: x := 1\n1: x := 1\n1: x := 2\n2: x == 1\n2: x == 2\n2: x == 1\n"
CONTRADICTION = three_sat_trace(2, [[1, 2], [1, -2], [-1, 2], [-1, -2]])


@pytest.fixture
def encode(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(text, *options):
        Path("a.trace").write_text(text, encoding="utf-8")
        return run(["encode", "a.trace", *options]), *capsys.readouterr()

    return call


def refutes(clauses, proof):
    """Whether each lemma, up to an empty one, follows by unit propagation."""
    known = [set(clause) for clause in clauses]
    for line in proof.splitlines():
        if not line.startswith("d"):  # keeping a deleted clause is sound
            lemma = set(map(int, line.split()[:-1]))
            if not propagates_to_conflict(known, set(lemma)):
                return False
            if not lemma:
                return True
            known.append(lemma)
    return False


def propagates_to_conflict(clauses, false):
    while True:
        true = {-literal for literal in false}
        clauses = [clause - false for clause in clauses if not clause & true]
        units = {literal for clause in clauses if len(clause) == 1 for literal in clause}
        false = {-literal for literal in units}
        if set() in clauses or units & false:
            return True
        if not units:
            return False


def test_dimacs_names_every_variable_and_counts_its_clauses(encode):
    status, text, _ = encode(REPEATS)
    cnf = CNF(from_string=text)
    assert status == 0
    assert f"\np cnf {cnf.nv} {len(cnf.clauses)}\n" in text
    assert all(f"\nc variable {number}: " in text for number in range(1, cnf.nv + 1))
    assert "c e3 is line 4: 2: x == 1\n" in text
    assert ": e0 is the source of e3\n" in text


@pytest.mark.parametrize("to", ["dimacs", "smtlib"])
def test_names_stay_inside_their_comments(encode, to):
    text = encode("# a\x0bb\u2028(assert false) \x1b[0m é\n" + REPEATS, "--to", to)[1]
    assert all(line.isascii() and line.isprintable() for line in text.split("\n"))


@pytest.mark.parametrize("layout", ["s SATISFIABLE\r\nv {} 0\r\n", "SAT\n{} 0\n"])
def test_a_sat_solver_s_model_becomes_a_witness(encode, layout):
    with Solver(bootstrap_with=CNF(from_string=encode(REPEATS)[1])) as solver:
        assert solver.solve()
        Path("model").write_text(layout.format(" ".join(map(str, solver.get_model()))))
    status, text, _ = encode(REPEATS, "--decode", "model", "--json")
    assert status == 0
    assert json.loads(text)["witness"] == [{"view": "all", "order": [2, 4, 3, 5, 1, 6]}]


def test_an_smt_solver_s_model_becomes_a_witness(encode):
    script = encode(REPEATS, "--to", "smtlib", "-m", "pc")[1]
    context = z3.Context()
    Path("model").write_text(z3.Z3_eval_smtlib2_string(context.ref(), script))
    status, text, _ = encode(REPEATS, "--to", "smtlib", "-m", "pc", "--decode", "model")
    assert (status, text.splitlines()[0]) == (0, "consistent under pc")


@pytest.mark.parametrize(
    ("output", "status"), [("s SATISFIABLE\nv 0\n", 2), ("", 2), ("s UNSATISFIABLE\n", 3)]
)
@pytest.mark.parametrize("trace", [REPEATS, STORE_BUFFERING])
def test_a_file_s_word_alone_is_no_verdict(encode, trace, output, status):
    Path("model").write_text(output)
    assert encode(trace, "--decode", "model")[0] == status


@pytest.mark.parametrize("solver", [name for name, kind in SOLVERS.items() if kind.proves])
@pytest.mark.parametrize(
    ("trace", "simplify"),
    [
        (STORE_BUFFERING, "--simplify"),
        (STORE_BUFFERING, "--no-simplify"),
        (CONTRADICTION, "--simplify"),
    ],
    ids=["static", "propagation", "search"],
)
def test_the_proof_refutes_the_dimacs_file(encode, solver, trace, simplify):
    assert encode(trace, simplify, "-o", "a.cnf", "--proof", "a.drup", "--solver", solver)[0] == 1
    assert refutes(CNF(from_file="a.cnf").clauses, Path("a.drup").read_text())


def test_the_proof_checker_wants_the_steps(encode):
    clauses = CNF(from_string=encode(CONTRADICTION)[1]).clauses
    assert not refutes(clauses, "0\n")


def test_a_consistent_trace_leaves_no_proof(encode):
    assert encode(REPEATS, "--proof", "a.drup")[0] == 0
    assert [path.name for path in Path().iterdir()] == ["a.trace"]


def test_one_trace_of_a_batch_is_chosen_by_number(encode):
    batch = f"{STORE_BUFFERING}check\n{REPEATS}"
    assert "choose one with --trace" in encode(batch)[2]
    assert "c e0 is line 6" in encode(batch, "--trace", "1")[1]
    assert "expected 0 to 1" in encode(batch, "--trace", "2")[2]


@pytest.mark.parametrize(
    "options",
    [
        "-o a.trace",
        "-o same --proof same",
        "--proof p --to smtlib",
        "--proof p --solver kissat404",
        "--decode missing",
        "-m linearizable",
        "--json",
        "--timeout 0",
        "--timeout nan",
        f"--trace {2**64}",
    ],
)
def test_bad_requests_are_refused_and_lose_nothing(encode, options):
    assert encode(REPEATS, *options.split())[:2] == (2, "")
    assert Path("a.trace").read_text() == REPEATS


ARM = "AArch64 ordered\nacyclic po | rf | co | fr as order\nempty rmw & (fre ; coe)\n"
EXCHANGES = "0: { x == 0; x := 1 }\n1: x := 1\n2: { x == 1; x := 2 } acquire\n"


def test_under_axioms_the_formula_is_that_of_the_trace_as_the_model_takes_it(encode):
    Path("arm.cat").write_text(ARM)
    text = encode(EXCHANGES, "-m", "arm.cat")[1]
    assert "c e0 is line 1: 0: x == 0\nc e1 is line 1: 0: x := 1 " in text
    assert "c e5 is the initial write of x\n" in text
    assert "c axiom 0 is 'acyclic' at arm.cat:2: order\n" in text
    with Solver(bootstrap_with=CNF(from_string=text)) as solver:
        assert solver.solve()
        Path("model").write_text(f"SAT\n{' '.join(map(str, solver.get_model()))} 0\n")
    status, record, _ = encode(EXCHANGES, "-m", "arm.cat", "--decode", "model", "--json")
    assert (status, json.loads(record)["checked"]) == (0, True)
    assert encode(EXCHANGES, "-m", "arm.cat", "--proof", "a.drup")[0] == 0


def test_a_fence_that_views_ignore_is_not_in_the_formula(encode):
    text = encode(STORE_BUFFERING.replace("1\n", "1\n0: fence w,w\n", 1), "-m", "tso")[1]
    assert "fence" not in text


@pytest.mark.parametrize(("options", "comment"), [((), ";"), (("--to", "dimacs"), "c")])
def test_an_output_named_as_smtlib_is_that_unless_told_otherwise(encode, options, comment):
    assert encode(REPEATS, "-o", "a.smt2", *options)[0] == 0
    assert Path("a.smt2").read_text("utf-8").startswith(comment)
