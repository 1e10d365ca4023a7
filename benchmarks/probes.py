"""Times calls inside one process: `python -m benchmarks.probes NAME ARGUMENT...`.

Each prints a line of JSON for every thing that it timed, with its `seconds` and `verdicts`.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from signal import SIGINT
from statistics import median
from timeit import repeat
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import numpy

import mmsat
from benchmarks.session import MMSAT
from mmsat.workloads.machines import simulate
from mmsat.workloads.shape import Shape

_SMALL_TRACES = 2_000
_PAGE_TRACE = Path(__file__).parent.parent / "examples" / "store-buffering.trace"


def small(*models: str) -> None:
    """The mean of `check` on a dozen events. Most are consistent, so the verifier runs too."""
    shapes = (Shape(ops=12, threads=3, locations=2, seed=seed) for seed in range(_SMALL_TRACES))
    machines = ("sc", "local")
    traces = [mmsat.parse(simulate(machines[shape.seed % 2], shape)) for shape in shapes]

    def check_all(model: str) -> list[str]:
        return [mmsat.check(trace, model).verdict for trace in traces]

    for model in models:
        _report(_fastest(partial(check_all, model)) / len(traces), check_all(model))


def arrays(file: str) -> None:
    """`parse`, and then `from_arrays` on the same events."""
    text = Path(file).read_text()
    parsed = mmsat.parse(text)
    names = ("kind", "thread", "location", "loaded", "stored")
    columns: dict[str, Any] = {name: numpy.array(getattr(parsed, name)) for name in names}
    for make in (partial(mmsat.parse, text), partial(mmsat.Trace.from_arrays, **columns)):
        _report(_fastest(make), [mmsat.check(make(), "tso").verdict])


def page() -> None:
    """The median wait for every verdict on a small trace, from a server started here."""
    body = json.dumps({"trace": _PAGE_TRACE.read_text()}).encode()
    with subprocess.Popen([*MMSAT, "serve", "--port=0"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[1].decode().rstrip("/")
            request = Request(f"{address}/check", body, {"Content-Type": "application/json"})
            ask = partial(build_opener(ProxyHandler({})).open, request)
            results = json.load(ask())["results"]
            waits = repeat(lambda: ask().read(), number=1, repeat=10)
            _report(median(waits), [result["verdict"] for result in results])
        finally:
            server.send_signal(SIGINT)


def _fastest(call: Callable[[], object]) -> float:
    return min(repeat(call, "import gc; gc.enable()", number=1, repeat=3))


def _report(seconds: float, verdicts: list[str]) -> None:
    print(json.dumps({"seconds": seconds, "verdicts": verdicts}))


if __name__ == "__main__":
    probes: dict[str, Callable[..., None]] = {"small": small, "arrays": arrays, "page": page}
    probes[sys.argv[1]](*sys.argv[2:])
