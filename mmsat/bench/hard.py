"""The suites whose formulas are quick to build and slow to solve, so that the solver decides."""

from collections.abc import Iterator
from itertools import count
from operator import itemgetter
from random import Random

from mmsat.bench.cases import Case
from mmsat.bench.reduction import random_case
from mmsat.decide import Verdict
from mmsat.model.catalogue import load_model
from mmsat.workloads.machines import simulate
from mmsat.workloads.shape import Shape

_SESSIONS, _KEYS, _ACCESSES, _VALUES = 16, 8, 6, 3
_AXIOMS_SIZES = {
    "rvwmo": (120, 140, 160),
    "armv8": (120, 140, 160),
    "power": (100, 120, 140),
    "rc11": (70, 80, 90),
}


def updates(seed: int) -> Iterator[Case]:
    """Updates that write a few values must be chained, as in a Hamiltonian path."""
    for model in ("sc", "tso"):
        yield from _chained("updates", model, (90, 100, 110, 120, 135, 150), seed)


def axioms(seed: int) -> Iterator[Case]:
    """The same, with marks, fences and dependencies."""
    for model, sizes in _AXIOMS_SIZES.items():
        yield from _chained("axioms", model, sizes, seed)


def _chained(suite: str, model: str, sizes: tuple[int, ...], seed: int) -> Iterator[Case]:
    for ops in sizes:
        shape = Shape(seed=seed + ops, ops=ops, threads=8, locations=2, values=4, rmws=0.8)
        text, axis = simulate(model, shape), "events, mostly updates"
        yield Case(f"{suite}/{ops}", load_model(model), text, Verdict.CONSISTENT, axis, ops)


def blind_writes(seed: int) -> Iterator[Case]:
    """Transactions whose writes follow no read, so that nothing tells their order."""
    for size in (50, 60, 70, 80):
        text = _serial_history(Random(seed + size), size)
        for level in ("strong-session-serializable", "strong-session-snapshot-isolation"):
            name, model = f"blind-writes/{size}", load_model(level)
            yield Case(name, model, text, Verdict.CONSISTENT, "transactions", size)


def _serial_history(rng: Random, size: int) -> str:
    """Transactions that only read or only write, run one at a time and listed by session."""
    store, lines = [0] * _KEYS, []
    for _ in range(size):
        session, writes = rng.randrange(_SESSIONS), rng.random() < 0.5
        steps = []
        for key in rng.sample(range(_KEYS), _ACCESSES):
            store[key] = rng.randint(1, _VALUES) if writes else store[key]
            steps.append(f"k{key} {':=' if writes else '=='} {store[key]}")
        lines += [(session, step) for step in ("begin", *steps, "commit")]
    return "".join(f"{session}: {step}\n" for session, step in sorted(lines, key=itemgetter(0)))


def refutations(seed: int) -> Iterator[Case]:
    """The pigeonhole principle as a lock, and unsatisfiable 3-SAT."""
    for takers in (8, 9, 10, 11):
        lines = [f"take{n}: {{ x == 0; x := 1 }}\n" for n in range(takers)]
        lines += [f"free{n}: x := 0\n" for n in range(takers - 2)]
        for model in ("sc", "rvwmo"):
            name, text = f"refutations/lock-{takers}", "".join(lines)
            yield Case(name, load_model(model), text, Verdict.INCONSISTENT, "takers", takers)
    rng = Random(seed)
    for variables in (80, 90, 100, 110):
        drawn = (random_case(rng, variables, f"refutations/3sat-{variables}") for _ in count())
        yield next(case for case in drawn if case.expected is Verdict.INCONSISTENT)
