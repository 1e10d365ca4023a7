"""Refutes a trace by the lock lemma: the sections of a lock take turns, whatever the sources are.

Nothing here is trusted, as the verifier has the last word before a conflict is returned.
"""

from collections.abc import Iterator
from dataclasses import replace

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.cases import by_cases
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.solvers import resolve
from mmsat.evidence import Conflict, Count, Cycle, Lemma, Refutation, Tally, events_in, renamed
from mmsat.kinds import NO_SOURCE, NONE, READ
from mmsat.model.catalogue import load_model
from mmsat.model.relations import Step, steps
from mmsat.model.syntax import Model, View
from mmsat.trace.locks import Locks
from mmsat.trace.parts import select, subset
from mmsat.verify import find_gap

_LONGEST = 200  # events of a section that are taken along
_PASSES = 500  # of the engine, on a few sections


def by_locks(problem: Problem) -> Method:
    yield 0.0
    return refute_by_locks(problem)


def refute_by_locks(problem: Problem) -> Conflict | None:
    trace = problem.trace
    locks = Locks(trace, trace.initial, problem.links.own_write)
    if trace.transactional or max(locks.sections, default=NONE) < 1:
        return None
    suspects = _suspects(problem, locks)
    events, acquires = _sections_around(problem, locks, suspects)
    for model in _weakenings(problem.model) if acquires else ():
        if lemmas := _refute(problem, locks, events, model):
            lemmas.append(Count(Tally.LOCK, acquires))
            if not find_gap(trace, problem.model, Refutation(lemmas, resolve), problem.budget):
                return Conflict(sorted(events_in(lemmas)).copy, lemmas.copy)
    return None


def _suspects(problem: Problem, locks: Locks) -> set[int]:
    """The events on the engine's cycles, once each release is pinned behind its acquire."""
    trace, presence = problem.trace, problem.presence
    model = problem.model if problem.model.is_one_view_of_all else load_model("sc")
    kept = subsets.all_but(trace.size, presence.idle + presence.optional)
    kept = subsets.without_spinning(trace, locks, kept)
    part = subset(trace, kept, ())
    sources = subsets.sources_within(problem.known, kept, part)
    subsets.pin_releases(part, kept, locks, sources)
    answer = problem.under(model).order_part(part, sources)
    found = answer.suspects() if isinstance(answer, Conflict) and answer.suspects else ()
    return {kept[event] for event in found}


def _sections_around(
    problem: Problem, locks: Locks, suspects: set[int]
) -> tuple[set[int], list[int]]:
    """The suspects with the sections that they or their sources are in, and those acquires."""
    trace, known, previous = problem.trace, problem.known, problem.links.previous
    events = suspects | {known[event] for event in suspects if known[event] >= 0}
    acquires = set()
    for event in list(events):
        passed = [event]
        while len(passed) < _LONGEST and passed[-1] != NONE:
            earlier, release = passed[-1], locks.partner[passed[-1]]
            is_open = release == earlier or release >= event
            if is_open and locks.sections[trace.location[earlier]] > 0:
                acquires.add(earlier)
                events.update(passed, _back_from(release, event, previous))
                break
            passed.append(previous[earlier])
    return events, sorted(acquires)


def _back_from(last: int, first: int, previous: buffers.Ints) -> Iterator[int]:
    for _ in range(_LONGEST):
        if last <= first:
            return
        yield last
        last = previous[last]


def _weakenings(model: Model) -> Iterator[Model]:
    """The verifier refuses most paths through `rf` from one section to the next."""
    yield model
    if Step.RF in model.steps:
        families = (
            replace(
                family, rules=tuple(r for r in family.rules if Step.RF not in steps(r.relation))
            )
            for family in model.families
        )
        yield replace(model, families=tuple(families))


def _refute(problem: Problem, locks: Locks, events: set[int], model: Model) -> list[Lemma] | None:
    """As if these sections were all. Of the other reads, only those with one source count."""
    trace, known = problem.trace, problem.known
    on_locks = {
        e for e in events if trace.location[e] >= 0 and locks.sections[trace.location[e]] > 0
    }
    acquires = {e for e in on_locks if locks.partner[e] >= e and locks.partner[e] in events}
    reads = {e for e in events - on_locks if trace.kind[e] & READ and known[e] != NO_SOURCE}
    kept = {known[read] for read in reads if known[read] >= 0} | reads
    kept |= {e for e in events - on_locks if trace.kind[e] != READ}
    kept |= acquires | {locks.partner[acquire] for acquire in acquires}
    part = select(trace, kept, kept - reads - acquires, ())
    answer = by_cases(problem.about(part, model), _PASSES)
    if not isinstance(answer, Conflict) or not answer.lemmas:
        return None
    real = dict(zip(model.families, problem.model.families, strict=True))
    return [
        lemma._replace(view=View(real[lemma.view.family], lemma.view.thread))
        if isinstance(lemma, Cycle)
        else lemma
        for lemma in renamed(answer.lemmas(), sorted(kept))
    ]
