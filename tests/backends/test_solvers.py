import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmsat.backends import solvers
from mmsat.backends.solvers import DEFAULT_SOLVER, SOLVERS, Solver, solver_name
from mmsat.budget import Budget
from mmsat.errors import InputError, OutOfTimeError
from mmsat.processes.workers import Pool

INCREMENTAL = [name for name, kind in SOLVERS.items() if kind.incremental]
ONE_OF_EACH_LINEAGE = list({kind.lineage: name for name, kind in SOLVERS.items()}.values())


def pigeons(holes):
    """One pigeon too many: unsatisfiable, after thousands of conflicts for seven holes."""
    nests = [[pigeon * holes + hole + 1 for hole in range(holes)] for pigeon in range(holes + 1)]
    pairs = [(a, b) for index, a in enumerate(nests) for b in nests[:index]]
    return nests + [[-x, -y] for a, b in pairs for x, y in zip(a, b, strict=True)]


@pytest.mark.parametrize("name", INCREMENTAL)
def test_every_solver_answers_as_clauses_arrive_and_prints_nothing(name, capfd):
    with Solver(name, Budget()) as solver:
        assert solver.solve()
        solver.add([[1, 2], [-1], [-2, 3]])
        solver.prefer([1, -3])
        assert solver.solve()
        solver.add([[-3]])
        assert solver.model() == [-1, 2, 3]
        assert not solver.solve()
        assert solver.core() == []
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", INCREMENTAL)
def test_the_core_names_the_failed_assumptions(name):
    with Solver(name, Budget()) as solver:
        solver.add([[1, 2], [-1, 3], [4, 5]])
        assert not solver.solve([-2, 4, -3])
        solver.add([[5, 6]])
        assert sorted(solver.core()) == [-3, -2]
        assert solver.solve([-2])


@pytest.mark.parametrize("name", INCREMENTAL)
def test_a_formula_keeps_its_clauses_when_it_moves_to_a_worker(name, monkeypatch):
    monkeypatch.setattr(solvers, "needs_isolation", lambda: True)
    with Solver(name, Budget()) as solver:
        solver.add([[1]])
        assert solver.solve()
        solver.add([-v, v + 1] for v in range(1, 15_000))
        assert solver.solve()
        assert solver.model() == list(range(1, 15_001))
        solver.add([[-15_000, 15_001]])
        assert not solver.solve([-15_001])
        assert solver.core() == [-15_001]


def test_a_tiny_formula_starts_no_worker(monkeypatch):
    monkeypatch.setattr(solvers, "needs_isolation", lambda: True)
    monkeypatch.setattr(Pool, "lend", None)
    with Solver(DEFAULT_SOLVER, Budget()) as solver:
        solver.add(pigeons(4))
        assert not solver.solve()


@pytest.mark.parametrize("holes", [4, 7])
def test_isolation_changes_nothing_in_a_proof(holes, monkeypatch):
    def proof():
        with tempfile.TemporaryFile() as file:
            with Solver(DEFAULT_SOLVER, Budget(), file) as solver:
                solver.add(pigeons(holes))
                assert not solver.solve()
            file.seek(0)
            return file.read().splitlines()

    plain = proof()
    monkeypatch.setattr(solvers, "needs_isolation", lambda: True)
    # The lengths of slices follow the clock, so long searches differ.
    isolated = proof()
    assert (isolated[:20], isolated[-1]) == (plain[:20], b"0")


def test_preferred_values_come_first():
    with Solver(DEFAULT_SOLVER, Budget()) as solver:
        solver.add([[1, 2, 3, 4]])
        solver.prefer([1, -2, -3, 4])
        assert solver.solve()
        assert solver.model() == [1, -2, -3, 4]


@pytest.mark.parametrize("name", SOLVERS)
def test_a_search_of_many_slices_ends(name):
    with Solver(name, Budget()) as solver:
        solver.add(pigeons(7))
        assert not solver.solve()


@pytest.mark.parametrize("name", SOLVERS)
def test_every_solver_stops_when_time_is_up(name):
    with Solver(name, Budget(0.05)) as solver:
        solver.add(out_of_reach())
        with pytest.raises(OutOfTimeError):
            solver.solve()


def out_of_reach():
    """Random 3-SAT, just past the threshold."""
    draw = random.Random(1)
    return [[draw.choice((v, -v)) for v in draw.sample(range(1, 700), 3)] for _ in range(3100)]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ONE_OF_EACH_LINEAGE)
def test_ctrl_c_interrupts_a_search_again_and_again(name):
    for _ in range(2):
        with Solver(name, Budget(30)) as solver:
            solver.add(out_of_reach())
            timer = threading.Timer(0.03, os.kill, (os.getpid(), signal.SIGINT))
            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                timer.start()
                solver.solve()


def test_threads_solve_side_by_side():
    def refutes(name):
        with Solver(name, Budget()) as solver:
            solver.add(pigeons(5))
            return not solver.solve()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(refutes, list(SOLVERS) * 2))


def test_names_are_checked():
    assert solver_name(None, incremental=True) == DEFAULT_SOLVER
    assert solver_name("Kissat404", incremental=False) == "kissat404"
    with pytest.raises(InputError, match="not incremental"):
        solver_name("kissat404", incremental=True)
    with pytest.raises(InputError, match="glucose4"):
        solver_name("glucoze", incremental=False)


def test_checking_a_name_loads_no_solver():
    script = (
        "import sys; from mmsat.backends.solvers import solver_name; solver_name(None, True);"
        "sys.exit('pysolvers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
