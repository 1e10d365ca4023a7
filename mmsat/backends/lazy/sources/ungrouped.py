"""For sized accesses whose lines tell no time: order their atoms, and repair that order.

Beam search knows no groups, but an order in which accesses may tear is a good hint.
"""

from copy import copy

from mmsat import buffers
from mmsat.backends.lazy.sources import beam, repair
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.lazy.sources.schedule import within
from mmsat.backends.lazy.sources.stronger import in_place_of
from mmsat.evidence import Witness


def by_atoms(problem: Problem) -> Method:
    """For a model with one view of all events. The atoms are ordered under `sc`."""
    if problem.trace.transactional:
        return None
    atoms = copy(problem.trace)
    atoms.group = buffers.ints(0, 0)
    sequential = in_place_of(problem.model, "sc")
    answer = yield from within(beam.freely(problem.about(atoms, sequential)), 0.0, 0.5)
    if not isinstance(answer, Witness):
        return None
    # A hint has every event. Omitted writes go last, where they are least in the way.
    hint = buffers.ints_of([*buffers.to_list(answer.orders[0]), *answer.omitted])
    return (yield from within(repair.from_a_hint(problem, hint), 0.5, 0.5))
