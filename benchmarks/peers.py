"""Suites that put mmsat beside another checker, or on other people's files."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.lines import Line, Target, worst
from benchmarks.session import MMSAT, Run, Session, peer_lines


def beside_axe(session: Session, case: str, path: Path, model: str, target: Target) -> Line:
    """Axe needs no flag: `-g` only affects its POW model, and `-i` would drop the stamps."""
    ours = session.check(path, model, expect="consistent")
    return Line(case, ours, target, _axe(session, path, model, ours), "Axe")


def axe(session: Session) -> Iterator[Line]:
    """Beside Axe"""
    mixed = {"fences": 0.05, "rmws": 0.05}
    for model, ops, threads, locations, mix, target in (
        ("tso", 1_000_000, 16, 16, {}, Target(faster=10, megabytes=400)),
        ("tso", 1_000_000, 4, 4, {}, Target(faster=2)),
        ("wmo", 32_000, 32, 32, mixed, Target(faster=30)),
        ("tso", 32_000, 64, 128, {}, Target(faster=50)),
    ):
        path = session.trace(model, ops, threads=threads, locations=locations, **mix)
        case = f"{model}, {ops:,} events, {threads} threads, {locations} locations"
        yield beside_axe(session, case + ", fences and rmws" * bool(mix), path, model, target)


def batch(session: Session) -> Iterator[Line]:
    """A batch of small traces"""
    assert session.batch
    for model in ("sc", "tso", "pso", "wmo"):
        ours = session.check(session.batch, model)
        theirs = _axe(session, session.batch, model, ours)
        yield Line(f"check -m {model} --no-explain", ours, Target(seconds=1), theirs, "Axe")
    explained = session.check(session.batch, "tso", "--explain")
    theirs = _axe(session, session.batch, "tso", explained)
    yield Line("check -m tso, with explanations", explained, Target(seconds=1), theirs, "Axe")
    ours = session.time([*MMSAT, "axe", "check", "TSO", str(session.batch)], peer_lines)
    yield Line("axe check TSO", ours, Target(seconds=1), theirs, "Axe")


def porcupine(session: Session) -> Iterator[Line]:
    """A linearizable history of a million operations, beside Porcupine"""
    target = Target(faster=5)
    # Porcupine's cost grows with the square of one key's history, so many keys suit it best.
    for threads, locations in ((8, 16), (8, 1000)):
        path = session.trace("linearizable", threads=threads, locations=locations, rmws=0.1)
        ours = session.check(path, "linearizable", expect="consistent")
        theirs = session.peer([session.porcupine, path], ours) if session.porcupine else None
        yield Line(f"{threads} clients, {locations:,} keys", ours, target, theirs, "Porcupine")


def jepsen(session: Session) -> Iterator[Line]:
    """Jepsen histories, with explanations"""
    assert session.jepsen
    groups: dict[str, list[Line]] = {}
    for entry in (session.jepsen / "linearizable.txt").read_text().splitlines():
        name, verdict = entry.split()
        run = session.check(session.jepsen / name, "linearizable", "--explain", expect=verdict)
        group = groups.setdefault(f"{Path(name).parent}, {verdict}", [])
        group.append(Line(Path(name).name, run, Target(seconds=1)))
    for case, lines in sorted(groups.items()):
        largest = max(line.run.core_size for line in lines)
        yield worst(case + f", cores of up to {largest} lines" * bool(largest), lines)


def _axe(session: Session, path: Path, model: str, ours: Run) -> Run | None:
    return session.peer([session.axe, "check", model.upper(), path], ours) if session.axe else None
