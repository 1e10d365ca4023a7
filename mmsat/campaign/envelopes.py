"""Sends calls to workers that mmsat did not start, and which may have another mmsat, or none.

A call travels as bytes for `pickle.loads`, which every Python has. So a worker that can't make it
answers with an `ImportError`, where it would die of a call that it can't even read. A scheduler
on the way needs no mmsat at all.
"""

import hashlib
import pickle
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")

REMEDY = "install this very mmsat for every worker"


class Sealing(Executor):
    """Puts each call to `executor` in an envelope."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._executor.submit(pickle.loads, seal(partial(fn, *args, **kwargs)))


def seal(call: Callable[[], object]) -> bytes:
    """Bytes that `pickle.loads` turns into the result of `call`."""
    return pickle.dumps(_Envelope(_version(), pickle.dumps(call)))


def complaint(error: ImportError) -> str:
    """What is wrong with a worker that answered an envelope with `error`."""
    if error.name == "mmsat":
        return "lacks mmsat"
    if (error.name or "").startswith("mmsat."):
        return "has another version of mmsat"
    return f"can't load mmsat ({error})"


class _Envelope(NamedTuple):
    version: str
    call: bytes

    def __reduce__(self) -> Any:
        return _open, tuple(self)


def _open(version: str, call: bytes) -> object:
    """Other versions call this too, so its name and arguments must stay."""
    if version != _version():
        raise ImportError("this is another version of mmsat", name=__name__)
    return pickle.loads(call)()


@cache
def _version() -> str:
    """A digest of the source: mmsat is installed from checkouts, and many share a number."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    return hashlib.sha256(text.encode()).hexdigest()
