import logging
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import islice

import pytest
from commands import BUFFERED, PLAIN, batch, command, pigeonhole, process, write
from poison import DEADLY, poisoned

from mmsat.campaign import check_files
from mmsat.campaign import cluster as dask_cluster
from mmsat.errors import InputError
from mmsat.model.catalogue import load_model

distributed = pytest.importorskip("distributed")


pytestmark = pytest.mark.usefixtures("scratch")


@pytest.fixture(scope="module")
def address():
    """The workers start before a test enters its directory, so they can't open its files."""
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        # Dask would otherwise retry a task three times, at the price of a new worker each.
        scheduler_kwargs={"allowed_failures": 0, "dashboard": False},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster.scheduler_address


def test_workers_need_neither_the_traces_nor_the_model_file(address):
    large = "".join(f"0: x := {value}\n" for value in range(1, 30_000))
    files = write("a.trace", batch(BUFFERED, PLAIN)), write("large.trace", large)
    arguments = "check", *files, "-m", write("mine.model", load_model("sc").text)
    assert command(*arguments, "--scheduler", address) == command(*arguments)


def test_a_worker_killed_mid_run_loses_and_repeats_no_trace(address):
    file = write("a.trace", batch(*[BUFFERED, PLAIN] * 300))
    with distributed.Client(address, set_as_default=False) as client:
        victim, _ = client.run(os.getpid).values()
        running = check_files(file, explain=False, executor=client.get_executor(), jobs=2)
        records = list(islice(running, 10))
        os.kill(victim, signal.SIGKILL)
        records += running
    assert records == list(check_files(file, explain=False))


def test_a_trace_that_kills_workers_is_unknown(address):
    file = write("a.trace", batch(PLAIN, DEADLY, BUFFERED))
    with dask_cluster.cluster(address) as (executor, _):
        records = list(check_files(file, poisoned("sc"), executor=executor))
    assert [record["verdict"] for record in records] == ["consistent", "unknown", "inconsistent"]


@pytest.fixture
def scheduler():
    """One with no worker yet."""
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(
        n_workers=0, scheduler_kwargs={"dashboard": False}, silence_logs=logging.CRITICAL, **local
    ) as cluster:
        yield cluster.scheduler_address


@contextmanager
def worker(scheduler, flaw):
    """A worker that first runs the code `flaw`."""
    script = f"import sys; {flaw}; from distributed.cli.dask_worker import main; main()"
    local = "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"
    line = [sys.executable, "-P", "-c", script, scheduler, "--no-nanny", *local]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as running:
        try:
            yield
        finally:
            running.kill()


# The finder takes mmsat for missing, wherever it is installed.
NO_MMSAT = """
class Finder:
    def find_spec(name, *_):
        if name == "mmsat": raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Finder)
"""
FLAWS = {
    "lacks mmsat": f"exec({NO_MMSAT!r})",
    "has another version of mmsat": "import mmsat.campaign.envelopes as e; e._version = str",
    "has dask 1.0, and": "import distributed.versions as v; v._version_cached = lambda _: '1.0'",
}


@pytest.mark.parametrize("fault", FLAWS)
def test_an_unfit_worker_is_named_before_any_work(scheduler, fault):
    with worker(scheduler, FLAWS[fault]), distributed.Client(scheduler) as client:
        client.wait_for_workers(1)
        (name,) = client.nthreads()
        ending = command("check", write("a.trace", PLAIN), "--scheduler", scheduler)
    assert (ending.status, ending.out) == (2, "")
    assert f"the worker {name} {fault}" in ending.err


@pytest.mark.parametrize("fault", FLAWS)
def test_an_unfit_worker_that_joins_later_ends_the_run(scheduler, fault, monkeypatch):
    monkeypatch.setattr(dask_cluster, "WATCH_SECONDS", 0.05)
    file = write("a.trace", batch(*[pigeonhole(14)] * 100))

    def campaign(workers):
        with dask_cluster.cluster(scheduler) as (executor, _):
            workers.enter_context(worker(scheduler, FLAWS[fault]))
            list(check_files(file, timeout=0.2, executor=executor))

    with ExitStack() as workers, pytest.raises(InputError, match=f"the worker tcp.* {fault}"):
        campaign(workers)


def test_a_run_says_that_it_waits_and_that_a_worker_died(scheduler):
    with process("check", write("a.trace", PLAIN), "--scheduler", scheduler) as running:
        assert "waiting for a worker" in running.stderr.readline()
        deadly = "import os, distributed; distributed.Worker.handle_stream = lambda *_: os._exit(1)"
        with worker(scheduler, deadly):
            assert "joined and died" in running.stderr.readline()


def test_an_unreachable_scheduler_is_bad_usage(monkeypatch):
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{deaf.getsockname()[1]}"
        ending = command("check", write("a.trace", PLAIN), "--scheduler", nobody)
    assert (ending.status, ending.out) == (2, "")
    assert f"can't reach a scheduler at {nobody}" in ending.err
