"""No child outlives mmsat, and none runs code from the working folder."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from commands import PLAIN, pigeonhole, process, write

import mmsat
from mmsat.budget import Budget
from mmsat.errors import InputError
from mmsat.processes import run
from mmsat.processes.workers import Pool

pytestmark = [
    pytest.mark.usefixtures("scratch"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
]

HOME = str(Path(mmsat.__file__).parent.parent)
# It ignores the polite signals, and `timeout` moves its sleeper to another process group.
STUBBORN = "sh -c 'trap \"\" TERM INT; timeout 600 sleep 600 & wait'"


def descendants(parent):
    found = []
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def status(pid):
    """Its name, then its state and the other fields; nothing if it is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[1:]
    except OSError:
        return []


def is_running(pid):
    return status(pid)[1:2] not in ([], ["Z"])


def is_at_work(pid):
    """It is the sleeper, or has had the processor for longer than start-up takes."""
    fields = status(pid)
    return fields and (fields[0] == "(sleep)" or int(fields[12]) > os.sysconf("SC_CLK_TCK") / 2)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def as_at_a_terminal():
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    ("arguments", "stop"),
    [
        *(
            (["check", "hard.trace", "--backend", f"dimacs:{STUBBORN}"], stop)
            for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL)
        ),
        (["check", "hard.trace", "--backend", "sat:kissat404"], signal.SIGKILL),
        (["check", "hard.trace", "--backend", f"dimacs:{STUBBORN}", "-j", 1], signal.SIGINT),
        (["check", "hard.trace", "--backend", "sat:kissat404", "-j", 1], signal.SIGTERM),
        (["bench", "hard.trace", "--no-plots", "-b", f"dimacs:{STUBBORN}"], signal.SIGKILL),
        (["record", "lock", "--runtime", f"wasi:{STUBBORN}"], signal.SIGTERM),
    ],
)
def test_no_child_outlives_the_command(arguments, stop):
    if arguments[0] == "record":
        pytest.importorskip("wasmtime")
    write("hard.trace", pigeonhole(14))
    with process(*arguments, preexec_fn=as_at_a_terminal) as running:
        eventually(lambda: any(map(is_at_work, descendants(running.pid))))
        children = descendants(running.pid)
        # Ctrl-C goes to the whole group, and so does the last resort of a CI system.
        (os.kill if stop == signal.SIGTERM else os.killpg)(running.pid, stop)
        eventually(lambda: not any(map(is_running, children)))


@pytest.mark.parametrize(
    "script",
    [
        "timeout 600 sleep 600 & echo $!; wait",
        "sleep 600 & echo $!",
        "echo $$; kill -9 $PPID; sleep 600",
    ],
    ids=["out of time", "left behind", "keeper killed"],
)
def test_a_run_leaves_nothing_running(script):
    sleeper = int(run(["sh", "-c", script], Budget(1)).output)
    eventually(lambda: not is_running(sleeper))


def test_a_command_runs_where_limits_are_refused():
    keeper = (
        "import os, resource; from mmsat.processes import keeper\n"
        "def refuse(*_): raise ValueError('current limit exceeds maximum limit')\n"
        "resource.setrlimit = refuse\n"
        "keeper._keep(os.getppid(), os.dup(1), 10**9, ['sh', '-c', 'exit 5'])"
    )
    report = subprocess.run([sys.executable, "-c", keeper], capture_output=True).stdout
    assert report.split()[1] == b"5"


def test_a_lower_limit_stays_in_force():
    inner = "from mmsat.processes import *; run(['sh', '-c', 'ulimit -d >limit'], Budget(), 10**10)"
    run([sys.executable, "-c", inner], Budget(), 1024 * 500_000)
    assert Path("limit").read_text() == "500000\n"


def test_bad_input_costs_no_worker():
    with closing(Pool()) as pool:
        first = pool.call(os.getpid, Budget())
        with pytest.raises(InputError, match="1:6"):
            pool.call(partial(mmsat.parse, "0: x = 1"), Budget())
        assert pool.call(os.getpid, Budget()) == first


def test_a_fork_gets_workers_of_its_own():
    script = (
        "import os; from mmsat.processes.workers import SHARED_POOL, Budget\n"
        "first = SHARED_POOL.call(os.getpid, Budget())\n"
        "if forked := os.fork(): os.waitpid(forked, 0)\n"
        "print(SHARED_POOL.call(os.getpid, Budget()) == first)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"True"]


@pytest.fixture
def traps():
    """Files in the working folder that leave a mark if they are run."""
    for name in "random", "pickle", "signal", "pysolvers", "sitecustomize", "mmsat/__init__":
        write(f"{name}.py", f"open({os.path.abspath('mark')!r}, 'a').write({name!r})")
    yield
    assert not os.path.exists("mark"), Path("mark").read_text()


def started_safely(*arguments):
    """mmsat loads what it needs itself, and then the working folder gets on its paths."""
    script = (
        "import os, sys, random, pickle, signal, pysolvers, mmsat.cli\n"
        "sys.path[:0] = ['', os.getcwd()]; os.environ['PYTHONPATH'] = '.'; mmsat.cli.main()"
    )
    line = [sys.executable, "-P", "-c", script, *arguments]
    return subprocess.Popen(line, env={**os.environ, "PYTHONPATH": HOME}, stdout=subprocess.PIPE)


@pytest.mark.parametrize(
    "arguments",
    [
        "check a.trace -j 1 --backend sat",
        "check a.trace --backend sat:kissat404",
        "bench a.trace --no-plots -b sat",
    ],
)
def test_no_child_imports_from_the_working_folder(traps, arguments):
    write("a.trace", pigeonhole(3).replace("reader: x == 1\n", "", 1))
    with started_safely(*arguments.split()) as running:
        output = running.stdout.read()
    assert b": consistent" in output or b"1 of 1" in output


def test_the_server_imports_nothing_from_the_working_folder(traps):
    pytest.importorskip("flask")
    with started_safely("serve", "--port=0") as server:
        try:
            address = server.stdout.readline().split()[1].decode()
            request = Request(
                f"{address}check", b'{"trace": "0: x := 1"}', {"Content-Type": "application/json"}
            )
            assert b'"consistent"' in build_opener(ProxyHandler({})).open(request).read()
        finally:
            server.kill()


def test_z3_loads_no_library_from_the_working_folder():
    """Any library will do for a decoy: Z3 would fail to find its functions there."""
    import pysolvers
    import z3

    for library in Path(z3.__file__).with_name("lib").glob("libz3*"):
        os.symlink(pysolvers.__file__, library.name)
    with process("check", write("a.trace", PLAIN), "--backend", "smt") as running:
        assert running.wait() == 0
