"""Methods that get their sources from sweeps of one view at a time."""

from mmsat import buffers
from mmsat.backends import find_backend
from mmsat.backends.lazy.repeats.question import Method, Question
from mmsat.backends.lazy.repeats.reading import absent_from, read_off
from mmsat.backends.lazy.repeats.sweep import Sweep
from mmsat.buffers import Ints
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Family, Step, View


def by_the_one_view(question: Question) -> Method:
    """For a model with one view of all events. Complete if no rule depends on the sources."""
    (family,) = question.model.families
    sweep = Sweep(question, View(family, -1), question.known)
    order = yield from sweep.run()
    if isinstance(order, Conflict):
        return order
    if order is not None:
        witness = _witness_of(question, family, order)
        if sweep.chains.exact and not question.model.steps & {Step.RF, Step.SUPERSEDED}:
            return witness
        if not question.trace.waits:
            return question.confirm(witness.sources, list(witness.omitted))
    if question.trace.waits:
        return find_backend(f"sat:{question.solver}")(
            question.trace, question.model, question.budget
        )
    return None


def by_a_stricter_view(question: Question, family: Family) -> Method:
    """Sources that suit one strict view of all events suit most models, and are easier to find."""
    order = yield from Sweep(question, View(family, -1), question.known).run()
    if order is None or isinstance(order, Conflict):
        return None
    witness = _witness_of(question, family, order)
    return question.confirm(witness.sources, list(witness.omitted))


def _witness_of(question: Question, family: Family, order: Ints) -> Witness:
    trace, presence = question.trace, question.presence
    sources = buffers.copy(question.known)
    read_off(trace, question.links, order, family.forwarding, sources)
    omitted = absent_from(order, sorted(presence.idle + presence.optional), trace.size)
    return Witness(sources, [order], tuple(omitted))
