"""Holds a witness against a model's axioms, and against the conditions of its flags."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
from mmsat.model.syntax import Axiom, Model
from mmsat.trace.columns import Trace
from mmsat.verify.axioms.bounds import Bounds
from mmsat.verify.axioms.program import program_of, program_of_axioms
from mmsat.verify.execution import Execution
from mmsat.verify.flaw import FlawError


class AxiomCheck:
    """Checks any number of witnesses for one trace, and works out only once what they share."""

    def __init__(self, trace: Trace, model: Model, budget: Budget) -> None:
        self.bounds = Bounds(trace, program_of_axioms(model), budget)

    def check(self, witness: Witness) -> None:
        """Raises `FlawError`."""
        bounds = self.bounds
        _evaluate(bounds, witness)
        for number in range(len(bounds.axioms)):
            if bounds.fails(number):
                where = [_name(bounds.trace, event) for event in bounds.offence(number)]
                pair = f" from {where[0]} to {where[1]}" if where else ""
                raise FlawError(f"it breaks the axiom '{bounds.axioms[number].name}'{pair}")


def offences(
    trace: Trace, conditions: list[Axiom], witness: Witness, budget: Budget
) -> list[tuple[int, ...] | None]:
    """For each condition that holds on the witness, a pair that shows it, if one can; else None."""
    bounds = Bounds(trace, program_of(*conditions), budget)
    _evaluate(bounds, witness)
    return [None if bounds.fails(n) else bounds.offence(n) for n in range(len(conditions))]


def _evaluate(bounds: Bounds, witness: Witness) -> None:
    """Run the program with nothing left open, or raise `FlawError` if that is no execution."""
    sources, orders, omitted, form = witness
    trace = bounds.trace
    execution = Execution(trace, sources, omitted, bounds.budget)
    if not orders or (len(orders) > 1 and form is None):
        raise FlawError(f"it has {len(orders)} orders, and not the one of the writes")
    present = [e for e in range(trace.size) if trace.kind[e] & UNCERTAIN and execution.kind[e]]
    bounds.begin(tuple(present), tuple(omitted))
    for event in range(trace.size):
        if execution.kind[event] & READ:
            bounds.add_source(execution.source[event], event, True)
    last = _order_writes(bounds, execution, orders[0])
    for location, value, line in trace.finals:
        write = last[location]
        if value != (execution.initial[location] if write == INITIAL else trace.stored[write]):
            raise FlawError(f"its order does not end with the final value of line {line}")
    bounds.run()


def _order_writes(bounds: Bounds, execution: Execution, order: Ints) -> Ints:
    """Pass on `co`, and return the last write to each location. Other events don't matter."""
    trace = execution.trace
    last = buffers.ints(trace.location_count, INITIAL)
    is_placed = buffers.octets(trace.size)
    for index in range(len(order)):
        event = order[index]
        if not 0 <= event < trace.size:
            raise FlawError(f"its order has event {event}, which does not exist")
        if is_placed[event] or not execution.kind[event]:
            raise execution.flaw(event, "is in the order twice, or though it is omitted")
        is_placed[event] = True
        if execution.kind[event] & WRITE:
            previous = last[trace.location[event]]
            is_pinned = execution.pins_writes and not execution.kind[event] & READ
            if is_pinned and trace.pin[event] not in (NO_SOURCE, previous):
                raise execution.flaw(event, "does not directly follow the write that its pin names")
            if previous != INITIAL:
                bounds.add_order(previous, event)
            last[trace.location[event]] = event
    for event in range(trace.size):
        if execution.kind[event] & WRITE and not is_placed[event]:
            raise execution.flaw(event, "is missing from the order")
    return last


def _name(trace: Trace, event: int) -> str:
    return "an initial write" if event == INITIAL else f"line {trace.line[event]}"
