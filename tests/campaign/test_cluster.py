import logging
import os
import signal
import socket
from itertools import islice

import pytest
from commands import BUFFERED, PLAIN, batch, command, write
from poison import DEADLY, poisoned

from mmsat.campaign import check_files
from mmsat.campaign import cluster as dask_cluster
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


def test_an_unreachable_scheduler_is_bad_usage(monkeypatch):
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{deaf.getsockname()[1]}"
        ending = command("check", write("a.trace", PLAIN), "--scheduler", nobody)
    assert (ending.status, ending.out) == (2, "")
    assert f"can't reach a scheduler at {nobody}" in ending.err
