"""A Dask cluster as an executor, once its machines have shown that they can do the work."""

import logging
import pickle
import sys
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from mmsat.campaign.envelopes import complaint, seal
from mmsat.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
WATCH_SECONDS = 1.0


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the scheduler at `address`, and how many calls it makes at once."""
    from distributed import Client

    # Dask logs tracebacks for failures that the caller is told of, and objects to large traces.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    warnings.filterwarnings("ignore", "Mismatched versions found")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a scheduler at {address}: {error}") from None
    with client:
        watch = _Watch(client, address)
        _require_fit(client)
        watch.start()
        try:
            # Pure calls would be hashed whole, and equal ones would share one failure.
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
        except Exception as error:
            if isinstance(error, InputError):  # a task found an unfit worker, but can't name it
                watch.ended.set()
                watch.join()
                watch.check()
            if watch.refusal:
                raise watch.refusal from None
            raise
        finally:
            watch.ended.set()


class _Watch(threading.Thread):
    """Checks the workers that join, and ends the run for one that is unfit."""

    def __init__(self, client: "Client", address: str) -> None:
        super().__init__(daemon=True)
        self.client = client
        self.address = address
        self.ended = threading.Event()
        self.refusal: InputError | None = None
        self.arrivals = self._arrivals()

    def _arrivals(self) -> set[tuple[float, str]]:
        """When each worker joined, from the scheduler's log: it may be dead by now."""
        events = self.client.get_events("all")
        return {
            (at, event["worker"]) for at, event in events if event.get("action") == "add-worker"
        }

    def run(self) -> None:
        waiting = False
        with suppress(Exception):  # if the scheduler is gone, the run says so
            while not self.ended.wait(WATCH_SECONDS):
                earlier, self.arrivals = self.arrivals, self._arrivals()
                joined = {worker for _, worker in self.arrivals - earlier}
                workers = self.client.nthreads()
                for worker in joined.difference(workers):
                    _say(f"the worker {worker} joined and died; check its version of Dask")
                if joined:
                    self.check()
                if not workers and not waiting:
                    _say(f"waiting for a worker to join {self.address}")
                waiting = not workers

    def check(self) -> None:
        try:
            if not self.refusal:
                _require_fit(self.client)
        except InputError as error:
            self.refusal = error
            self.client.close()  # which cancels the work


def _say(note: str) -> None:
    print(f"mmsat: {note}", file=sys.stderr)


def _require_fit(client: "Client") -> None:
    """Raise `InputError`, naming each machine that would fail or die on the work."""
    faults = defaultdict(list)
    for machine, fault in _faults(client):
        faults[fault].append(machine)
    if faults:
        lines = (
            f"{first} {fault}" + f", like {len(others)} more" * bool(others)
            for fault, (first, *others) in faults.items()
        )
        raise InputError("; ".join([*lines, "install the same on every machine"]))


def _faults(client: "Client") -> Iterator[tuple[str, str]]:
    versions: Any = client.get_versions()
    ours = _essentials(versions["client"])
    workers = {f"the worker {name}": each for name, each in versions["workers"].items()}
    for machine, reported in {"the scheduler": versions["scheduler"], **workers}.items():
        theirs = _essentials(reported)
        if differences := [(its, own) for its, own in zip(theirs, ours, strict=True) if its != own]:
            yield machine, "has {}, and this machine {}".format(*differences[0])
    for name, answer in client.run(pickle.loads, seal(int), on_error="return").items():
        if isinstance(answer, ImportError):
            yield f"the worker {name}", complaint(answer)


def _essentials(versions: Any) -> list[str]:
    """What Dask needs to be the same everywhere."""
    packages = versions["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return [f"Python {python}", *(f"{name} {packages[name]}" for name in ("dask", "distributed"))]
