"""The usual name of what some transactions did wrong, after Adya and Berenson et al.

A name is read off the evidence alone, so it is the same under every level that the evidence breaks.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from mmsat.evidence import Reason
from mmsat.explain.proof import Edge, Proof, Split, Unwritten, Violation, edges_in, violations_in
from mmsat.explain.taken import Taken
from mmsat.kinds import DIFFERS, NONE, READ, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Test
from mmsat.report.quotes import Quotes
from mmsat.report.shortcuts import shortened_edges
from mmsat.trace import Trace
from mmsat.trace.together import transaction_of


class Phenomenon(StrEnum):
    """The first four are cycles, each kind a weaker finding than the one before."""

    G0 = "G0"
    G1C = "G1c"
    G_SINGLE = "G-single"
    G2_ITEM = "G2-item"
    G1A = "G1a"
    G1B = "G1b"
    INTERNAL = "internal"


class Anomaly(NamedTuple):
    """
    Attributes:
        pattern: the name of a familiar case of the phenomenon, if it is one.
        events: of the whole trace. A bad read, the write that it saw or should have seen, and any
            that hides this. For a lost update, each transaction's read and write.
    """

    phenomenon: Phenomenon
    pattern: str = ""
    events: Sequence[int] = ()

    @property
    def is_a_bad_read(self) -> bool:
        """And the trace has the write in question, which a history's failed one is not."""
        return bool(self.events) and not self.pattern

    @property
    def name(self) -> str:
        return self.pattern or str(self.phenomenon)


LOST_UPDATE, WRITE_SKEW, LONG_FORK = "lost update", "write skew", "long fork"

_REASONS: dict[str, str] = {Reason.SOURCE: "wr", Reason.OVERWRITTEN: "rw"}
_STEPS = {Step.PO: "so", Step.PO_LOC: "so", Step.RT: "rt"}
_ORDERS = {"so": "session order", "rt": "real time"}


def dependency_of(edge: Edge) -> str:
    """`wr`, `ww`, `rw`, `so` or `rt`; empty for anything else that a model may name."""
    if edge.reason is Reason.RULE:
        return _STEPS.get(edge.path[0].step, "") if len(edge.path) == 1 else ""
    return _REASONS.get(edge.reason, "ww")


def orders_in(proof: Proof) -> list[str]:
    """What it rests on that Adya's phenomena don't have, and the levels named for them allow."""
    edges = (edge for each in violations_in(proof) for edge in edges_in(each.edges + each.given))
    used = {*map(dependency_of, edges)}
    return [name for dependency, name in _ORDERS.items() if dependency in used]


def anomaly_of(proof: Proof, taken: Taken, core: Sequence[int], whole: Trace) -> Anomaly | None:
    """`core` are events of `whole`. A proof by cases gets the name that holds in them all."""
    if isinstance(proof, Unwritten):
        return _bad_read(taken.events[proof.read], core, whole)
    cycles = [_cycle(taken.trace, violation) for violation in violations_in(proof)]
    if not cycles or not all(cycles) or not _is_all_cycles(proof):
        return None
    phenomenon = max(map(_phenomenon, cycles), key=[*Phenomenon].index)
    telling = [cycle for cycle in cycles if _phenomenon(cycle) is phenomenon]
    if all(rivals := [_lost_update(cycle, taken, whole) for cycle in telling]):
        return Anomaly(Phenomenon.G_SINGLE, LOST_UPDATE, rivals[0])
    patterns = {_pattern(cycle, taken.trace) for cycle in telling}
    return Anomaly(phenomenon, patterns.pop() if len(patterns) == 1 else "")


def _is_all_cycles(proof: Proof) -> bool:
    if isinstance(proof, Split):
        return all(_is_all_cycles(case) for _, case in proof.cases)
    return isinstance(proof, Violation)


def _cycle(trace: Trace, violation: Violation) -> list[Edge]:
    """Empty unless it is one, and of the five dependencies alone."""
    edges = shortened_edges(trace, violation.edges)
    is_cycle = violation.axiom.test is not Test.EMPTY and not violation.axiom.negated
    return edges if is_cycle and all(map(dependency_of, edges)) else []


def _phenomenon(cycle: list[Edge]) -> Phenomenon:
    kinds = [*map(dependency_of, cycle)]
    if "rw" in kinds:
        return Phenomenon.G_SINGLE if kinds.count("rw") == 1 else Phenomenon.G2_ITEM
    return Phenomenon.G1C if "wr" in kinds else Phenomenon.G0


def _pattern(cycle: list[Edge], trace: Trace) -> str:
    kinds = " ".join(map(dependency_of, cycle))
    missed = {trace.location[edge.before] for edge in cycle if dependency_of(edge) == "rw"}
    patterns = {"rw rw": WRITE_SKEW, "wr rw wr rw": LONG_FORK, "rw wr rw wr": LONG_FORK}
    return patterns.get(kinds, "") if len(missed) == 2 else ""


def _lost_update(cycle: list[Edge], taken: Taken, whole: Trace) -> list[int]:
    """Both transactions of the cycle may have read one value, and written over it."""
    for edge in cycle if len(cycle) == 2 else ():
        if dependency_of(edge) == "rw":
            read, write = taken.events[edge.before], taken.events[edge.after]
            events = [e for member in sorted((read, write)) for e in _update(whole, member, read)]
            if len(events) == 4:
                return events
    return []


def _update(trace: Trace, member: int, like: int) -> Iterator[int]:
    """The first access of a transaction to a location and its last write, if that read `like`."""
    here = [e for e in transaction_of(trace, member) if trace.location[e] == trace.location[like]]
    writes = [event for event in here if trace.kind[event] & WRITE]
    reads = trace.kind[here[0]] & (READ | DIFFERS) == READ
    if writes and reads and trace.loaded[here[0]] == trace.loaded[like]:
        yield from (here[0], writes[-1])


def _bad_read(read: int, core: Sequence[int], whole: Trace) -> Anomaly | None:
    location, value = whole.location[read], whole.loaded[read]
    if whole.wording.objection(read):
        return None
    own = _last_write(whole, read, location, before=read)
    if own != NONE:
        return Anomaly(Phenomenon.INTERNAL, events=[read, own])
    pin = whole.pin[read] if len(whole.pin) else NONE
    for write in [pin] if pin >= 0 else core:
        if whole.kind[write] & WRITE and (whole.location[write], whole.stored[write]) == (
            location,
            value,
        ):
            if len(whole.aborted) and whole.aborted[write]:
                return Anomaly(Phenomenon.G1A, events=[read, write])
            if (last := _last_write(whole, write, location, whole.size)) != write:
                return Anomaly(Phenomenon.G1B, events=[read, write, last])
    has_failed = Quotes(whole, core).failed_write(core.index(read))
    return Anomaly(Phenomenon.G1A) if has_failed else None


def _last_write(trace: Trace, member: int, location: int, before: int) -> int:
    mates = (e for e in transaction_of(trace, member) if e < before and trace.kind[e] & WRITE)
    return max((e for e in mates if trace.location[e] == location), default=NONE)
