import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from commands import BUFFERED, PLAIN, batch, command, pigeonhole, process, send, write
from corpus import ROOT

from mmsat.cli import COMMANDS
from mmsat.cli.endings import run_to_the_end

pytestmark = pytest.mark.usefixtures("scratch")

BACKENDS = ["lazy", "sat", "sat:kissat404", "smt", "reference"]
HARD = pigeonhole(14)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    status, out, _ = command(name, "--help")
    assert status == 0
    assert out.startswith(f"Usage: mmsat {name}")


def test_no_summary_is_cut_short_in_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in command("--help").out.partition("Commands:")[2]


def test_a_bug_is_never_status_1(capsys):
    assert run_to_the_end(lambda: 1 / 0) == 3
    assert "this is a bug" in capsys.readouterr().err


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ending = command("check", write("a.trace", PLAIN), "--scheduler", "127.0.0.1:8786")
    assert ending.status == 2
    assert 'pip install ".[cluster]"' in ending.err


@pytest.mark.parametrize(
    "arguments", [["check", "-"], ["check", "-", "--jobs", 2], ["axe", "check", "SC", "-"]]
)
def test_a_closed_pipe_ends_the_run_in_silence(arguments):
    with process(*arguments) as running:
        running.stdout.close()
        send(running, batch(BUFFERED))
        assert (running.wait(), running.stderr.read()) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["check", "-"], ["models"]])
def test_output_to_a_full_disk_is_an_error(arguments):
    with open("/dev/full", "w") as full, process(*arguments, stdout=full) as running:
        _, err = running.communicate(BUFFERED)
    assert (running.returncode, err) == (2, "mmsat: No space left on device\n")


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.parametrize("python", [["-B"], ["-B", "-u"]], ids=["buffered", "unbuffered"])
def test_output_of_which_only_part_fits_is_an_error(python):
    options = {"python": python, "preexec_fn": limit_files}
    with open("a.trace", "w") as file, process("generate", "sc", stdout=file, **options) as running:
        _, err = running.communicate()
    assert (running.returncode, err) == (2, "mmsat: File too large\n")


def test_a_report_that_does_not_fit_leaves_the_earlier_one():
    report = write("report.xml", "earlier")
    with process("check", "-", "--junit", report, python=["-B"], preexec_fn=limit_files) as running:
        _, err = running.communicate(BUFFERED)
    assert (running.returncode, err) == (2, "report.xml: can't write here: File too large\n")
    assert os.listdir() == [report]
    assert Path(report).read_text() == "earlier"


def test_the_status_survives_closed_output():
    closed = {"stdout": subprocess.DEVNULL, "preexec_fn": lambda: os.close(1)}
    with process("check", write("a.trace", PLAIN), **closed) as running:
        assert (running.wait(), running.stderr.read()) == (0, "")


@pytest.mark.parametrize(
    "options", [*(["--backend", backend] for backend in BACKENDS), ["--jobs", 2]], ids=str
)
def test_ctrl_c_stops_a_search_and_leaves_the_earlier_report(options):
    def as_at_a_terminal():
        os.setpgid(0, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    report = write("report.xml", "earlier")
    with process("check", "-", "--junit", report, *options, preexec_fn=as_at_a_terminal) as running:
        send(running, batch(PLAIN, HARD))
        assert "consistent" in running.stdout.readline()
        time.sleep(0.5)
        os.killpg(running.pid, signal.SIGINT)
        assert running.wait(timeout=30) == 130
        assert (running.stdout.read(), running.stderr.read()) == ("", "mmsat: interrupted\n")
    assert os.listdir() == [report]
    assert Path(report).read_text() == "earlier"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_timeout_is_unknown(backend):
    options = "--backend", backend, "--timeout", 0.1, "--json"
    ending = command("check", write("a.trace", HARD), *options)
    assert (ending.status, ending.records[0]["reason"].split(";")[0]) == (
        3,
        "timed out after 0.1 s",
    )


def test_no_compiled_function_can_swallow_ctrl_c():
    """One that is `noexcept` but runs Python code would print the exception and return 0."""
    modules = [types.relative_to(ROOT) for types in (ROOT / "mmsat").rglob("*.pxd")]
    generated = [ROOT / "build" / "fast" / module.with_suffix(".c") for module in modules]
    if not all(path.exists() for path in generated):
        pytest.skip("not compiled in this checkout")
    swallowing = re.compile(r'__Pyx_WriteUnraisable\("(mmsat[^"]*)')
    assert [name for path in generated for name in swallowing.findall(path.read_text())] == []
