"""Suites on traces that write a value more than once."""

from collections.abc import Iterator
from itertools import product

from benchmarks.lines import Line, Target, worst
from benchmarks.scale import AS_FAST, MODELS
from benchmarks.session import MILLION, Session
from mmsat.bench.suites import three_sat

_PROGRAMS = {
    "lock": "a compare-exchange lock around a counter",
    "peterson": "Peterson's lock",
    "xor": "xor with random operands",
    "counter": "a wrapping 8-bit counter",
}


def programs(session: Session) -> Iterator[Line]:
    """Programs whose values repeat, a million events under sc, against tso on unique values"""
    for name, case in _PROGRAMS.items():
        clean, broken = session.trace(name, threads=4), session.trace(name, threads=4, bug=True)
        run = session.check(clean, "sc", expect="consistent", timeout=20)
        yield Line(case, run, Target(times=3), session.baseline(), "tso")
        run = session.check(broken, "sc", expect="inconsistent", timeout=20)
        yield Line(f"{case}, with a bug", run, Target(times=3), session.baseline(), "tso")
    # About one write in three thousand then has the value of another.
    path = session.trace("tso", values=100 * session.scaled(MILLION))
    run = session.check(path, "tso", expect="consistent", timeout=20)
    yield Line("tso, with a few repeated values", run, AS_FAST, session.baseline(), "tso")


def random_values(session: Session) -> Iterator[Line]:
    """Random traces with 2, 4, 16 or 256 values on 4 or 16 locations: sc and tso"""
    for model, threads in product(("sc", "tso"), (4, 8)):
        yield _grid(session, model, 10_000, threads, 10)
    yield _grid(session, "sc", 100_000, 4, 15)


def random_values_others(session: Session) -> Iterator[Line]:
    """Random traces with 2, 4, 16 or 256 values on 4 or 16 locations: the other models"""
    for model in MODELS:
        if model not in ("sc", "tso"):
            yield _grid(session, model, 1_000, 4, 10)


def random_values_wide(session: Session) -> Iterator[Line]:
    """Random traces with 2, 4, 16 or 256 values on 4 or 16 locations: 16 threads, given 10 s"""
    for model in ("sc", "tso"):
        yield _grid(session, model, 10_000, 16, 10, promised=False)


def _grid(
    session: Session, model: str, ops: int, threads: int, seconds: float, promised: bool = True
) -> Line:
    lines = []
    for values, locations in product((2, 4, 16, 256), (4, 16)):
        path = session.trace(model, ops, threads=threads, locations=locations, values=values)
        run = session.check(path, model, expect="consistent", timeout=seconds)
        target = Target(seconds=seconds if promised else None)
        lines.append(Line(f"{values} values, {locations} locations", run, target))
    return worst(f"{model}, {ops:,} events, {threads} threads", lines)


def timeouts(session: Session) -> Iterator[Line]:
    """Traces out of reach, with --timeout 2"""
    hard = session.cache / "3sat.trace"
    hard.write_text(list(three_sat(session.seed))[-1].text)
    small = session.trace("sc", 300, locations=4, values=4)
    cases = [
        ("lazy", "sc", "3-SAT", hard),
        ("lazy", "sc", "1M events, 16 values", session.trace("sc", locations=4, values=16)),
        ("lazy", "causal", "100K events, 4 values", session.trace("causal", 100_000, values=4)),
        *((backend, "sc", "300 events, 4 values", small) for backend in ("sat", "smt")),
    ]
    for backend, model, case, path in cases:
        run = session.check(path, model, f"--backend={backend}", timeout=2)
        yield Line(f"{backend}, {model}, {case}", run, Target(seconds=3, verdict=False))
