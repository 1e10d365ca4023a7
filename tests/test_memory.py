import errno
import subprocess
import sys

import pytest

from mmsat.decide import reason_for

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a size")

CAP = """
import resource, mmsat
from mmsat.decide import reason_for

def leave(megabytes, kind=resource.RLIMIT_AS):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(kind, (used + megabytes * 1_000_000, resource.RLIM_INFINITY))
"""


def capped(code):
    """What `code` prints. It calls `leave(megabytes)` to cap its memory."""
    done = subprocess.run([sys.executable, "-c", CAP + code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@linux
@pytest.mark.parametrize(
    "step", ["import pysolvers", "import numpy", "threading.Thread(target=int).start()"]
)
def test_what_fails_to_load_or_start_under_a_cap_is_out_of_memory(step):
    code = f"import threading\nleave(1)\ntry: {step}\nexcept Exception as e: print(reason_for(e))"
    assert capped(code) == ["out of memory"]


def test_with_memory_to_spare_a_failed_import_is_still_a_bug():
    assert "bug" in reason_for(ImportError("undefined symbol"))
    assert reason_for(OSError(errno.ENOMEM, "Cannot allocate memory")) == "out of memory"


@linux
@pytest.mark.parametrize("backend", ["sat", "sat:cadical195", "sat:lingeling", "smt"])
def test_a_solver_that_is_refused_memory_gives_an_unknown_verdict(backend):
    code = f"""
text = "".join(f"{{n % 4}}: x := {{n % 3}}\\n{{n % 4}}: x == 1\\n" for n in range(100))
leave(30, resource.RLIMIT_DATA)
print(mmsat.check(mmsat.parse(text), backend={backend!r}).reason)
"""
    (reason,) = capped(code)
    assert "out of memory" in reason


@linux
def test_a_solver_is_not_started_without_the_room():
    code = """
from mmsat.backends.solvers import Solver
from mmsat.budget import Budget
import pysolvers
leave(2)
try:
    with Solver("glucose4", Budget()) as solver: solver.solve([1])
except MemoryError: print("refused")
"""
    assert capped(code) == ["refused"]


@linux
@pytest.mark.parametrize("backend", ["sat", "smt"])
def test_a_roomy_cap_changes_no_verdict(backend):
    code = f"""
leave(2000)
for last in (1, 3):
    text = "".join(f"{{n % 3}}: x := {{n % 2 + 1}}\\n" for n in range(12)) + f"4: x == {{last}}"
    print(mmsat.check(mmsat.parse(text + "\\n4: x := 3"), backend={backend!r}).verdict)
"""
    assert capped(code) == ["consistent", "inconsistent"]
