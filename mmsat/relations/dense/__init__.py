"""A model's relations on a small trace, as bit matrices, while some choices are still open.

    execution = PartialExecution(trace, model).matching_values()
    bounds = Bounds(model, execution, budget)
    bounds = bounds.under(execution.choosing(read, write).ordering(write, other))
    bounds.lower(term), bounds.upper(term)  # the pairs of every completion, and of any
    if axiom := bounds.failing():           # no completion satisfies it
        Deriver(bounds).violation(axiom)    # a short cycle, with the named terms on it

| Module | Job |
| --- | --- |
| `matrix`, `masks` | One relation and its operators; one set, as the bits of an integer |
| `execution` | The nodes, and what is known of sources, of `co` and of uncertain events |
| `steps` | The basic relations |
| `circuit`, `gate` | A model's terms as gates, worked out once for all traces |
| `bounds` | Evaluates gates on demand |
| `propagation` | Makes the choices that the axioms force |
| `derivations` | Why a pair is in a term |

Matrices, executions and bounds never change, so a search keeps one `Bounds` for each level and
undoes nothing. `under` shares whatever the new choice can't affect.
"""
