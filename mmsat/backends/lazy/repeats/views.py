"""The methods that get their sources from sweeps."""

from collections.abc import Callable

from mmsat.backends.lazy.repeats.codes import Taste
from mmsat.backends.lazy.repeats.program import Program
from mmsat.backends.lazy.repeats.question import Method, Question
from mmsat.backends.lazy.repeats.sweep import Stuck, program_of, rests_on_sources, sweep
from mmsat.evidence import Conflict
from mmsat.model.syntax import Family, View


def by_the_one_view(question: Question, build: Callable[[], Program], taste: Taste) -> Method:
    """For a model with one view of all events. Complete, unless a rule rests on the sources."""
    program = build()
    order = yield from sweep(question, program, taste)
    if isinstance(order, Conflict | Stuck):
        return order if isinstance(order, Conflict) else None
    (family,) = question.model.families
    witness = question.witness_of(order, family.forwarding)
    if program.chains.exact and not rests_on_sources(family):
        return witness
    return question.confirm(witness)


def by_wake_times(question: Question, build: Callable[[], Program]) -> Method:
    """The order of a long queue shows only when it empties, too late for a sweep's own outlook."""
    times = question.outline()
    if isinstance(times, Conflict):
        return times
    return (yield from by_the_one_view(question, build, Taste(switch=1, times=times)))


def by_a_stricter_view(question: Question, family: Family) -> Method:
    """Sources that suit one strict view of all events suit most models, and are easier to find."""
    program = program_of(question, View(family, -1), question.known)
    order = yield from sweep(question, program, Taste())
    if isinstance(order, Conflict | Stuck):
        return None
    return question.confirm(question.witness_of(order, family.forwarding))
