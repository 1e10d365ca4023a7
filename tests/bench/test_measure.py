import sys

import pytest

from mmsat.bench.measure import Limits, measure

ROOMY = Limits(30, 1000)
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a size")


def python(code):
    return [sys.executable, "-S", "-c", code]


def test_a_run_has_its_output_status_and_peak():
    run = measure(python("data = b'x' * 60_000_000; print('done'); raise SystemExit(5)"), ROOMY)
    assert (run.output, run.status, run.timed_out) == (b"done\n", 5, False)
    assert 60 < run.megabytes < 100


def test_the_peak_is_not_the_caller_s():
    ballast = b"x" * 80_000_000
    assert measure(["true"], ROOMY).megabytes * 1e6 < len(ballast) / 2


def test_a_run_that_ignores_signals_is_killed_at_its_limit():
    run = measure(["sh", "-c", "trap '' TERM INT ALRM; sleep 60"], Limits(0.2, 1000))
    assert run.timed_out
    assert run.summary.startswith("was killed after")


@linux
def test_memory_past_the_limit_is_refused():
    run = measure(python("bytes(500_000_000)"), Limits(30, 100))
    assert "MemoryError" in run.summary


def test_a_crash_and_a_missing_program_are_measurements_too():
    assert "died (Segmentation fault" in measure(["sh", "-c", "kill -SEGV $$"], ROOMY).summary
    assert "can't run no-such-program" in measure(["no-such-program"], ROOMY).summary
