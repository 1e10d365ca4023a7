"""For sized accesses whose lines tell no time: order their atoms, and repair that order.

Beam search knows no groups, but an order in which accesses may tear is a good hint.
"""

from copy import copy
from dataclasses import replace

from mmsat import buffers
from mmsat.backends.lazy.sources import beam, repair
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.backends.lazy.sources.schedule import within
from mmsat.evidence import Witness
from mmsat.model.catalogue import load_model


def by_atoms(problem: Problem) -> Method:
    """For a model with one view of all events. The atoms are ordered under `sc`."""
    if problem.trace.transactional:
        return None
    atoms = copy(problem.trace)
    atoms.group = buffers.ints(0, 0)
    sequential = replace(load_model("sc"), reserving=problem.model.reserving)
    answer = yield from within(beam.freely(problem.about(atoms, sequential)), 0.0, 0.5)
    if not isinstance(answer, Witness):
        return None
    return (yield from within(repair.from_a_hint(problem, answer.orders[0]), 0.5, 0.5))
