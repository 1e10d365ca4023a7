"""The comments that tell a person what an exported formula's names mean."""

from collections.abc import Iterator

from mmsat.backends.formula.encoding import Formula
from mmsat.formats.writer import event_text
from mmsat.kinds import NONE
from mmsat.model.syntax import Model
from mmsat.relations.dense.execution import Nodes
from mmsat.trace import Trace


def legend(formula: Formula, marker: str) -> Iterator[str]:
    """Lines that start with `marker`. They are plain ASCII, so no name can end one early."""
    for line in _lines(formula):
        yield f"{marker} {line.encode('unicode_escape').decode()}\n"


def _lines(formula: Formula) -> Iterator[str]:
    trace, model = formula.trace, formula.model
    name = f" ({trace.name})" if trace.name else ""
    yield f"Satisfiable exactly if the model {model.name} allows this trace{name}"
    if formula.refuted:
        yield "The trace is refuted without a search, so one of the clauses is empty"
    for event in range(trace.size):
        is_part = len(trace.group) and not trace.transactional and trace.location[event] != NONE
        part = f"the part on {trace.locations[trace.location[event]]} of " if is_part else ""
        yield f"e{event} is {part}line {trace.line[event]}: {event_text(trace, event)}"
    yield from _of_axioms(trace, model) if model.axioms else _of_views(trace, model)
    if (
        model.axioms
        or len(trace.unknown_initial)
        or any(family.per_location for family in model.families)
    ):
        for location in sorted(set(trace.location) - {-1}):
            yield f"location {location} is {trace.locations[location]}"
    for variable in range(1, formula.clauses.variable_count + 1):
        yield f"variable {variable}: {formula.clauses.meaning(variable)}"


def _of_views(trace: Trace, model: Model) -> Iterator[str]:
    for number, (family, thread) in enumerate(model.views(trace.thread_count)):
        clause = f"'serialize' number {model.families.index(family) + 1} of the model"
        owner = f", for thread {trace.threads[thread]}" if family.per_thread else ""
        parts = f"; view {number}.N is its part on location N" if family.per_location else ""
        yield f"view {number} is {clause}{owner}{parts}"


def _of_axioms(trace: Trace, model: Model) -> Iterator[str]:
    nodes = Nodes(trace, model)
    for node in range(trace.size, nodes.size):
        yield f"e{node} is the initial write of {trace.locations[nodes.location[node]]}"
    yield "co N is the order of the writes to location N"
    yield "order A.N shows that the relation of axiom A has no cycle among eN and some others"
    for number, axiom in enumerate(model.axioms):
        test = f"{'~' * axiom.negated}{axiom.test}"
        yield f"axiom {number} is '{test}' at {axiom.place}: {axiom.label}".removesuffix(": ")
