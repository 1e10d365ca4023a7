"""Suites that compare solvers and backends, as `mmsat bench` does."""

from collections.abc import Iterable

from benchmarks.session import Session
from mmsat.bench.cases import Case
from mmsat.bench.comparison import Comparison
from mmsat.bench.runs import expand_backends
from mmsat.bench.suites import events, repeats, three_sat
from mmsat.decide import Verdict
from mmsat.model.catalogue import load_model

_SECONDS = 2
# Seven threads take a lock that is free only six times: a small formula with a long refutation.
_PIGEONHOLE = "".join(
    [f"take{n}: {{ x == 0; x := 1 }}\n" for n in range(7)]
    + [f"free{n}: x := 0\n" for n in range(5)]
)


def lazy_solvers(session: Session) -> str:
    """PySAT's solvers under lazy"""
    cases = [
        _simulated(session, "sc", 100_000, threads=128, locations=1_000),
        _simulated(session, "pc", 10_000, threads=32, locations=64),
        _simulated(session, "gwo", 200, threads=4, locations=4, values=4),
        *(case for case in three_sat(session.seed) if case.size == 8),
    ]
    return _compare(session, "lazy-solvers", cases, ["lazy:all"])


def sat_solvers(session: Session) -> str:
    """PySAT's solvers under sat"""
    cases = [
        _simulated(session, "tso", 400, threads=8, locations=4),
        _simulated(session, "sc", 160, threads=4, locations=2, values=4),
        _simulated(session, "causal", 100, threads=4, locations=4, values=4),
        *(case for case in three_sat(session.seed) if case.size == 4),
        Case("one unlock too few", load_model("sc"), _PIGEONHOLE, Verdict.INCONSISTENT),
    ]
    return _compare(session, "sat-solvers", cases, ["sat:all"])


def backends(session: Session) -> str:
    """The four backends, on the suites events and repeats of mmsat bench"""
    cases = [*events(session.seed), *repeats(session.seed)]
    kept = [case for case in cases if (case.size or 0) <= session.scaled(100_000)]
    return _compare(session, "backends", kept, ["lazy", "sat", "smt", "reference"])


def _simulated(session: Session, model: str, ops: int, **shape: int) -> Case:
    path = session.trace(model, ops, **shape)
    return Case(path.stem, load_model(model), path.read_text(), Verdict.CONSISTENT)


def _compare(session: Session, name: str, cases: Iterable[Case], names: list[str]) -> str:
    """Rows and plots go to a folder in the cache."""
    folder = session.cache / name
    (folder / "rows.jsonl").unlink(missing_ok=True)  # they may be from other code
    comparison = Comparison(folder, session.limits._replace(seconds=_SECONDS))
    for case in cases:
        comparison.run(case, expand_backends(names), lambda: None)
    session.wrong += comparison.disagreements
    for path, text in comparison.reports(plots=True):
        path.write_text(text, encoding="utf-8")
    return comparison.summary()
