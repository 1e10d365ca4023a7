"""The named suites of cases, each generated from a seed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from random import Random

from mmsat.bench import hard
from mmsat.bench.cases import Case
from mmsat.bench.reduction import random_case
from mmsat.decide import Verdict
from mmsat.model.catalogue import load_model
from mmsat.workloads.machines import simulate
from mmsat.workloads.shape import Shape

# The two accesses that each link of a litmus cycle joins, and what else holds them in that order.
_LINKS = {
    "rf": ("{} := 1", "{} == 1", ""),
    "fr": ("{} == 0", "{} := 1", ""),
    "co": ("{} := 1", "{} := 2", "final {} == 2\n"),
}


def litmus(seed: int) -> Iterator[Case]:
    """Critical cycles of two to five threads, some with fences."""
    rng = Random(seed)
    for threads in range(2, 6):
        links = rng.choices(list(_LINKS), k=threads)
        fenced = [rng.random() < 0.5 for _ in links]
        name, text = f"litmus/{'+'.join(links)}", litmus_trace(links, fenced)
        yield Case(name, load_model("sc"), text, Verdict.INCONSISTENT)
        for model in ("tso", "wmo", "causal", "pc"):
            yield Case(name, load_model(model), text)


def litmus_trace(links: list[str], fenced: list[bool]) -> str:
    """Link `n` leads from thread `n` to the next, on location `xn`; the last leads to the first."""
    text = ""
    for thread, link in enumerate(links):
        previous = (thread - 1) % len(links)
        arrival = _LINKS[links[previous]][1].format(f"x{previous}")
        departure, _, final = (part.format(f"x{thread}") for part in _LINKS[link])
        fence = f"{thread}: sync\n" * fenced[thread]
        text += f"{thread}: {arrival}\n{fence}{thread}: {departure}\n{final}"
    return text


def events(seed: int) -> Iterator[Case]:
    """From 30 to 100,000 events."""
    sizes = (30, 100, 300, 1_000, 3_000, 10_000, 100_000)
    return _scaling("events", "ops", sizes, ("sc", "tso", "pram"), Shape(seed=seed))


def threads(seed: int) -> Iterator[Case]:
    """400 events on 2 to 64 threads."""
    shape = Shape(seed=seed, ops=400)
    return _scaling("threads", "threads", (2, 4, 8, 16, 32, 64), ("sc", "tso"), shape)


def locations(seed: int) -> Iterator[Case]:
    """400 events on 1 to 256 locations."""
    shape = Shape(seed=seed, ops=400, threads=8)
    return _scaling("locations", "locations", (1, 4, 16, 64, 256), ("sc", "ra"), shape)


def repeats(seed: int) -> Iterator[Case]:
    """From 25 to 400 events that write only four values."""
    shape = Shape(seed=seed, values=4)
    sizes = (25, 50, 100, 200, 400)
    return _scaling("events with repeated values", "ops", sizes, ("sc", "tso", "causal"), shape)


def near_misses(seed: int) -> Iterator[Case]:
    """Traces from a machine that is only a little weaker than the model."""
    pairs = (("tso", "sc"), ("pso", "tso"), ("wmo", "pso"), ("pram", "causal"), ("causal", "pc"))
    for machine, model in pairs:
        for ops, values in ((100, 0), (400, 0), (100, 8)):
            text = simulate(machine, Shape(seed=seed, ops=ops, values=values, window=2))
            yield Case(f"near-misses/{machine}-{ops}-{values or 'unique'}", load_model(model), text)


def three_sat(seed: int) -> Iterator[Case]:
    """Random 3-SAT on 4 to 32 variables, reduced to traces."""
    rng = Random(seed)
    for variables, copy in product((4, 6, 8, 12, 16, 24, 32), "ab"):
        yield random_case(rng, variables, f"3sat/{variables}{copy}")


def _scaling(
    axis: str, field: str, sizes: tuple[int, ...], models: tuple[str, ...], shape: Shape
) -> Iterator[Case]:
    for model in models:
        for size in sizes:
            text = simulate(model, replace(shape, **{field: size}))  # type: ignore[arg-type]
            yield Case(f"{size} {axis}", load_model(model), text, Verdict.CONSISTENT, axis, size)


SUITES: dict[str, Callable[[int], Iterator[Case]]] = {
    "litmus": litmus,
    "events": events,
    "threads": threads,
    "locations": locations,
    "repeats": repeats,
    "near-misses": near_misses,
    "3sat": three_sat,
    "updates": hard.updates,
    "axioms": hard.axioms,
    "blind-writes": hard.blind_writes,
    "refutations": hard.refutations,
}
