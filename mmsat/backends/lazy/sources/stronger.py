"""Looks for an order under a stronger model, which leaves fewer to choose from."""

from collections.abc import Callable
from dataclasses import replace

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.evidence import Witness
from mmsat.model.catalogue import load_model
from mmsat.sorts import HALVES


def under(name: str, method: Callable[[Problem], Method]) -> Callable[[Problem], Method]:
    """`name` is a model with one view of all events. Only its witnesses are of any use."""

    def borrow(problem: Problem) -> Method:
        trace = problem.trace
        model = replace(load_model(name), reserving=problem.model.reserving)
        kept = buffers.Stack(0)
        if trace.sorts & HALVES and not len(trace.group):
            stronger = problem.about(subsets.with_whole_updates(trace, kept), model)
        else:
            stronger = problem.under(model)
        answer = yield from method(stronger)
        if not isinstance(answer, Witness):
            return None
        (order,) = answer.orders
        order = subsets.with_both_halves(trace, order, kept.used()) if kept.size else order
        return problem.witness_from(order, model.families[0].forwarding)

    return borrow
