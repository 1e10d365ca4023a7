"""The suite on histories of transactions."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import store
from benchmarks.lines import Line, Target, worst
from benchmarks.session import Run, Session
from mmsat.cli.files import whole_file
from mmsat.processes import Finished

_USUAL, _MANY = 100_000, 1_000_000
_SKEWS = {"uniform": 0.0, "skewed": 1.0}
_AWDIT_VERDICTS = {b"Consistent.": "consistent", b"Inconsistent.": "inconsistent"}


class Case(NamedTuple):
    """`units` bound the time. `awdit` is that checker's name for the level, if it has the level."""

    level: str
    store_level: str
    lists: bool
    units: float
    awdit: str | None = None


_CASES = (
    Case("strict-serializable", store.STRICT, True, 4),
    Case("read-atomic", store.SNAPSHOT, False, 1.3, "read-atomic"),
    Case("transactional-causal", store.SNAPSHOT, False, 2, "causal"),
    Case("strong-session-snapshot-isolation", store.SNAPSHOT, False, 6),
    Case("strong-session-serializable", store.STRICT, False, 6),
)


def transactions(session: Session) -> Iterator[Line]:
    """100,000 transactions: lists as EDN, and registers as Plume's text"""
    for case in _CASES:
        name = f"{'lists' if case.lists else 'registers'}, {case.level}"
        ours, beside = [], []
        for keys, bug in product(_SKEWS, (False, True)):
            path, run = _check(session, case, _USUAL, keys, bug)
            shape = f"{keys} keys{', a lost update' * bug}"
            ours.append(Line(shape, run, Target(times=case.units), session.baseline(), "tso"))
            if case.awdit and session.awdit:
                command = [session.awdit, "check", "-i", case.awdit, path]
                theirs = session.peer(command, run, _awdit_verdicts)
                beside.append(Line(shape, run, Target(faster=2), theirs, "AWDIT"))
        yield worst(name, ours)
        if beside:
            yield worst("the same, beside AWDIT", beside)
        usual, many = (_check(session, case, size, "uniform", False)[1] for size in (_USUAL, _MANY))
        yield Line("a million", many, Target(times=12, megabytes=3000), usual, "100,000")
        if not case.lists:
            _, crowded = _check(session, case, _USUAL // 10, "skewed", False, sessions=100)
            name = "10,000 in 100 sessions, skewed keys"
            yield Line(name, crowded, Target(times=case.units), session.baseline(), "tso")


def _check(
    session: Session, case: Case, size: int, keys: str, bug: bool, sessions: int = 10
) -> tuple[Path, Run]:
    shape = session.scaled(size), case.lists, _SKEWS[keys], bug
    workload = store.Workload(case.store_level, *shape, session.seed, sessions)
    format = store.edn if case.lists else store.plume
    path = session.cache / f"store-{'-'.join(map(str, workload))}.{format.__name__}"
    if not path.exists():
        with whole_file(path) as file:
            file.writelines(format(store.Store(workload).run()))
    # The levels that AWDIT has forbid a lost update only if one of its halves leads to the other.
    expected = "consistent" if not bug else None if case.awdit else "inconsistent"
    return path, session.check(path, case.level, expect=expected)


def _awdit_verdicts(measurement: Finished) -> list[dict[str, Any]]:
    lines = measurement.output.splitlines()
    return [{"verdict": _AWDIT_VERDICTS[line]} for line in lines if line in _AWDIT_VERDICTS]
