"""Suites that compare solvers and backends, as `mmsat bench` does."""

from collections.abc import Iterable, Iterator

from benchmarks.lines import Line, Target
from benchmarks.session import Session
from mmsat.bench import hard
from mmsat.bench.cases import Case
from mmsat.bench.comparison import Comparison
from mmsat.bench.runs import expand_backends
from mmsat.bench.suites import events, repeats, three_sat
from mmsat.decide import Verdict
from mmsat.model.catalogue import load_model

_SECONDS = 5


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
    return _compare(session, "sat-solvers", _hard_cases(session), ["sat:all"])


def encodings(session: Session) -> str:
    """The four encodings, on the hard suites and the suite events"""
    large = (case for case in events(session.seed) if (case.size or 0) <= session.scaled(10_000))
    return _compare(session, "encodings", [*_hard_cases(session), *large], ["encodings"])


def eager(session: Session) -> Iterator[Line]:
    """sat on 10,000 events, 8 threads and 16 locations"""
    for model in ("sc", "tso", "pso", "wmo", "causal", "pram"):
        path = session.trace(model, 10_000, threads=8, locations=16)
        run = session.check(path, model, "--backend=sat", expect="consistent")
        yield Line(model, run, Target(seconds=30, megabytes=1000))


def _hard_cases(session: Session) -> list[Case]:
    """Every third case, or fewer at a small scale."""
    suites = (hard.updates, hard.axioms, hard.blind_writes, hard.refutations)
    stride = round(3 / min(session.scale or 1, 1))
    return [case for suite in suites for case in suite(session.seed)][::stride]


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
