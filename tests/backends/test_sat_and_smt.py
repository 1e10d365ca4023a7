import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmsat.backends import find_backend
from mmsat.backends.solvers import SOLVERS
from mmsat.budget import Budget
from mmsat.decide import decide
from mmsat.errors import InputError
from mmsat.formats import parse
from mmsat.model.catalogue import built_in_models, load_model
from mmsat.workloads.machines import simulate
from mmsat.workloads.shape import Shape

BOTH = pytest.mark.parametrize("backend", ["sat", "smt"])


def decision(text, model, backend, budget=None):
    return decide(parse(text), load_model(model), find_backend(backend), budget or Budget())


def one_unlock_too_few(count=16):
    """A pigeonhole problem: small to state, and out of reach for resolution."""
    takes = [f"t{n}: {{ x == 0; x := 1 }}\n" for n in range(count + 2)]
    return "".join(takes + [f"u{n}: x := 0\n" for n in range(count)])


@BOTH
@pytest.mark.parametrize("model", built_in_models())
def test_a_machine_s_trace_passes_and_fails_with_one_stale_read(backend, model):
    for misread, verdict in ((False, "consistent"), (True, "inconsistent")):
        text = simulate(model, Shape(ops=80, threads=3, misread=misread))
        if model != "local" or not misread:
            assert decision(text, model, backend).verdict == verdict


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_finds_a_witness_among_repeated_values(solver):
    text = simulate("tso", Shape(ops=30, values=2))
    assert decision(text, "tso", f"sat:{solver}").verdict == "consistent"


@BOTH
def test_the_budget_learns_the_size_of_the_formula(backend):
    budget = Budget()
    decision(simulate("sc", Shape(ops=40)), "sc", backend, budget)
    assert min(budget.variables, budget.clauses, budget.encode_seconds) > 0


@BOTH
def test_time_runs_out_and_the_next_check_is_sound(backend):
    assert decision(one_unlock_too_few(), "sc", backend, Budget(0.2)).reason.startswith("timed out")
    assert decision(one_unlock_too_few(2), "sc", backend).verdict == "inconsistent"


@BOTH
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_is_no_verdict_and_leaves_nothing_searching(backend):
    before = set(threading.enumerate())
    find_backend(backend)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        decision(one_unlock_too_few(), "sc", backend, Budget(60))
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


@BOTH
def test_threads_check_side_by_side_in_silence(backend, capfd):
    texts = [simulate("sc", Shape(ops=30, values=3, seed=seed)) for seed in range(12)]
    with ThreadPoolExecutor(4) as pool:
        verdicts = set(pool.map(lambda text: decision(text, "sc", backend).verdict, texts))
    assert verdicts == {"consistent"}
    assert capfd.readouterr() == ("", "")


def test_smt_points_to_the_backend_for_other_solvers():
    with pytest.raises(InputError, match="smtlib:COMMAND"):
        find_backend("smt:cvc5")


def test_cadical_s_own_variables_stay_out_of_the_model():
    text = simulate("sc", Shape(ops=150, values=4, seed=1))
    assert decision(text, "sc", "sat:cadical300").verdict == "consistent"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a size")
@pytest.mark.parametrize("backend", ["sat:cadical195", "smt"])
def test_a_formula_past_the_memory_limit_is_unknown_and_no_abort(backend):
    text = simulate("sc", Shape(ops=290, locations=2, values=4))
    check = [sys.executable, "-m", "mmsat", "check", "-", "--backend", backend]
    command = ["sh", "-c", 'ulimit -d 100000 && exec "$@"', "sh", *check]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert (done.returncode, "out of memory" in done.stdout) == (3, True)
