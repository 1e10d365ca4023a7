import errno
import subprocess
import sys

import pytest

from mmsat.decide import reason_for

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a size")

CAP = """
import resource, mmsat
from mmsat.decide import reason_for

def leave(megabytes):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + megabytes * 1_000_000, resource.RLIM_INFINITY))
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
