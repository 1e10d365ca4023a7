import gzip
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from commands import BUFFERED, MALFORMED, PLAIN, batch, command, write
from corpus import verdicts
from poison import DEADLY, poisoned

from mmsat.campaign import check_files, classify_files, spreading
from mmsat.campaign.workers import Workers
from mmsat.errors import InputError, UndecidedError

pytestmark = pytest.mark.usefixtures("scratch")

LARGE = "".join(f"0: x := {value}\n1: x == {value}\n" for value in range(1, 10_000))


@pytest.fixture
def paths(scratch):
    """A campaign with every kind of input."""
    mixed = batch(*(case.text.rstrip() + "\n" for case in verdicts()[:60]), MALFORMED, "", PLAIN)
    for number in range(30):
        write(f"runs/{number % 3}/{number}.trace", BUFFERED if number % 4 else PLAIN)
    os.mkdir("nothing")
    return [
        write("mixed.trace", mixed),
        "runs",
        write("large.trace", LARGE),
        write("windows.trace", "\ufeff" + mixed.replace("\n", "\r\n") + "0: x :"),
        write("cut.trace.gz", gzip.compress(batch(LARGE, PLAIN, LARGE).encode())[:-2000]),
        write("wide.trace", PLAIN.encode("utf-16")),
        write("empty.trace", ""),
        "nothing",
        "absent.trace",
        "mixed.trace",
    ]


@pytest.mark.parametrize("options", [["-m", "sc", "-m", "pram"], ["--json", "--witness"]])
def test_jobs_change_nothing_in_the_output(paths, options):
    assert command("check", *paths, *options, "--jobs", 2) == command("check", *paths, *options)


def test_the_library_gives_the_commands_json(paths):
    with ThreadPoolExecutor(2) as threads:
        records = list(check_files(paths, ["sc", "tso"], executor=threads))
    assert records == command("check", *paths, "-m", "sc", "-m", "tso", "--json").records
    assert list(classify_files("runs/0")) == command("classify", "runs/0", "--json").records


def test_traces_that_are_handed_back_keep_their_order(paths, monkeypatch):
    monkeypatch.setattr(spreading, "SLICE", 0)
    with ThreadPoolExecutor(2) as threads:
        assert list(check_files(paths, executor=threads)) == list(check_files(paths))


def test_a_directory_is_searched_in_order_and_a_file_named_twice_is_checked_twice():
    for name in "b.trace", "a/z.AXE", "c.txt", ".hidden.trace", ".git/x.trace":
        write(f"runs/{name}", PLAIN)
    os.symlink("..", "runs/a/loop")
    files = [record["file"] for record in check_files(["runs", "runs/b.trace", "runs/c.txt"])]
    assert files == ["runs/a/z.AXE", "runs/b.trace", "runs/b.trace", "runs/c.txt"]


def test_a_directory_without_traces_is_no_pass():
    (record,) = check_files(".")
    assert record["verdict"] == "error"


def test_a_bad_request_raises_before_iteration():
    with pytest.raises(InputError, match="no model"):
        check_files("a.trace", [])


@pytest.mark.parametrize("own_pool", [False, True])
def test_only_the_trace_that_kills_its_worker_is_unknown(own_pool):
    file = write("a.trace", batch(*[PLAIN] * 40, DEADLY, *[BUFFERED] * 40))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        executor = pool if own_pool else None
        records = list(check_files(file, poisoned("sc"), explain=False, executor=executor, jobs=2))
    expected = ["consistent"] * 40 + ["unknown"] + ["inconsistent"] * 40
    assert [(each["trace"], each["verdict"]) for each in records] == list(enumerate(expected))
    assert "crashed or ran out of memory (Killed" in records[40]["reason"]


def test_a_worker_that_dies_is_replaced():
    with Workers(1) as workers:
        first = workers.submit(os.getpid).result()
        with pytest.raises(UndecidedError, match="status 9"):
            workers.submit(os._exit, 9).result()
        assert workers.submit(os.getpid).result() != first
