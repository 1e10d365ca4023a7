"""Looks for an order under a stronger model, which leaves fewer to choose from."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from mmsat import buffers
from mmsat.backends.lazy.sources import subsets
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.evidence import Witness
from mmsat.kinds import NONE
from mmsat.model.catalogue import load_model, parse_model
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.sorts import HALVES

# Like `pso`, but with no forwarding, so that its sources suit any rule that starts with `rf`.
_LATE_WRITES = "serialize all respecting [R | F] ; po | po ; [F] | po-loc"


@cache
def _model(name: str) -> Model:
    return parse_model(_LATE_WRITES) if name == "late writes" else load_model(name)


def in_place_of(model: Model, name: str) -> Model:
    return replace(_model(name), reserving=model.reserving)


def under(name: str, method: Callable[[Problem], Method]) -> Callable[[Problem], Method]:
    """`name` is a model with one view of all events. Only its witnesses serve another."""

    def borrow(problem: Problem) -> Method:
        trace = problem.trace
        if problem.model is _model(name):
            return (yield from method(problem))
        model = in_place_of(problem.model, name)
        kept = buffers.Stack(0)
        if trace.sorts & HALVES and not (len(trace.group) or len(trace.pin)):
            stronger = problem.about(subsets.with_whole_updates(trace, kept), model)
            if stronger.candidates.unwritten != NONE:  # only its own second half wrote the value
                return None
        else:
            stronger = problem.under(model)
        answer = yield from method(stronger)
        if not isinstance(answer, Witness):
            return None
        (order,) = answer.orders
        order = subsets.with_both_halves(trace, order, kept.used()) if kept.size else order
        (family,) = model.families
        sequential = any(rule.relation is Step.PO for rule in family.rules)
        keeps_rules = sequential and problem.follows_program_order
        return problem.witness_from(order, family.forwarding, keeps_rules)

    return borrow
