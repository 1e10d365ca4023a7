"""Names the rule of mixed sizes that a proof rests on, and the bytes that it is about."""

from collections import defaultdict
from collections.abc import Iterator

from mmsat.evidence import Reason
from mmsat.explain.proof import Chain, Edge, Proof, Split, Violation, edges_in
from mmsat.kinds import DIFFERS
from mmsat.report.phrases import Phrases, Sentence
from mmsat.trace.together import access_end, access_start


def by_bytes(phrases: Phrases, proof: Proof) -> Iterator[Sentence]:
    if phrases.trace.layout is None:
        return
    if not isinstance(proof, Split):
        yield from _mixed_sources(phrases, proof)
    cases = [*_cases(proof)]
    for rule in (_single_copy, _partial_forwarding):
        if told := next((each for edges in cases for each in rule(phrases, edges)), None):
            yield Sentence(told)


def _cases(proof: Proof) -> Iterator[list[Edge]]:
    """The edges of each."""
    if isinstance(proof, Split):
        for _, case in proof.cases:
            yield from _cases(case)
    elif isinstance(proof, Chain | Violation):
        yield [*edges_in(proof.edges)]


def _mixed_sources(phrases: Phrases, proof: Proof) -> Iterator[Sentence]:
    """For a read whose bytes have several sources, where each is from."""
    names = phrases.names
    sources: dict[int, dict[int, int]] = defaultdict(dict)
    for edges in _cases(proof):
        for read, source in filter(None, map(_read_behind, edges)):
            sources[phrases.trace.line[read]][read] = source
    for parts in sources.values():
        if len({names[source] for source in parts.values()}) > 1:
            each = (f"{phrases.seen(read)} from {names[w]}" for read, w in sorted(parts.items()))
            yield Sentence(f"{names[min(parts)].capitalize()} has {', but '.join(each)}.")


def _partial_forwarding(phrases: Phrases, edges: list[Edge]) -> Iterator[str]:
    """Where a read is stale, given a narrower write that program order puts before it."""
    trace, names = phrases.trace, phrases.names
    ordered = {edge[:2] for edge in edges if edge.reason in (Reason.RULE, Reason.UNFORWARDED)}
    stale = [(e.after, e.before) for e in edges if e.reason is Reason.OVERWRITTEN]
    stale += [(e.before, e.about) for e in edges if e.reason is Reason.OLDER]
    for write, read in stale:
        is_own = (write, read) in ordered and trace.thread[write] == trace.thread[read]
        if is_own and not _atoms(phrases, read) <= _atoms(phrases, write):
            byte = f"{phrases.place(write)} := {phrases.quotes.value(write, trace.stored[write])}"
            yield (
                f"By the load value rule, {names[read]} must see its thread's {byte} "
                f"({names[write]}) or a later write, though that store has only some of its bytes."
            )


def _single_copy(phrases: Phrases, edges: list[Edge]) -> Iterator[str]:
    """Where it takes two parts of one read to close the cycle."""
    trace = phrases.trace
    parts: dict[int, set[int]] = defaultdict(set)
    for read, _ in filter(None, map(_read_behind, edges)) if len(trace.group) else ():
        if not trace.kind[read] & DIFFERS:
            parts[trace.group[read]].add(read)
    for first, reads in parts.items():
        if len(reads) > 1:
            seen = " and ".join(map(phrases.seen, sorted(reads)))
            yield f"By single-copy atomicity, {phrases.names[first]} read {seen} at one moment."


def _atoms(phrases: Phrases, event: int) -> set[int]:
    """The locations of its whole access."""
    whole, event = phrases.quotes.whole, phrases.quotes.events[event]
    return {whole.location[e] for e in range(access_start(whole, event), access_end(whole, event))}


def _read_behind(edge: Edge) -> tuple[int, int] | None:
    """The read that the edge rests on, and its source."""
    match edge.reason:
        case Reason.SOURCE:
            return edge.after, edge.before
        case Reason.OVERWRITTEN:
            return edge.before, edge.about
        case Reason.OLDER:
            return edge.about, edge.after
    return None
