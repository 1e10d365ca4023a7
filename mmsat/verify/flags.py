"""Finds the flags that a witness raises."""

from typing import NamedTuple

from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.model.forms import views_for
from mmsat.model.syntax import Flag, Model
from mmsat.trace import Trace
from mmsat.verify.execution import Execution
from mmsat.verify.witness import DENSE_EVENTS


class Raised(NamedTuple):
    """`pair` shows the flag: two events, or `INITIAL`. It is empty if the lack of pairs does."""

    flag: Flag
    pair: tuple[int, ...]


def raised_flags(trace: Trace, model: Model, witness: Witness, budget: Budget) -> list[Raised]:
    """For a witness that has no flaw. Raises `UndecidedError` where a trace is too long to tell."""
    if not model.flags:
        return []
    from mmsat.model.linear.races import race_in
    from mmsat.verify.axioms.witness import offences
    from mmsat.verify.races import find_race

    pairs: dict[Flag, tuple[int, ...] | None] = {}
    is_long = trace.size > DENSE_EVENTS and witness.form is not None
    first_rules = views_for(model, trace).families[0].rules if is_long else ()
    for flag in model.flags if trace.size > DENSE_EVENTS else ():
        race = race_in(flag.condition, trace.sorts)
        if race and not race.conflicts:
            pairs[flag] = None
        elif race and race.closure in [rule.relation for rule in first_rules]:
            execution = Execution(trace, witness.sources, witness.omitted, budget)
            pairs[flag] = find_race(execution, race, witness.orders[0])
    if rest := [flag for flag in model.flags if flag not in pairs]:
        found = offences(trace, [flag.condition for flag in rest], witness, budget)
        pairs |= zip(rest, found, strict=True)
    return [Raised(flag, pair) for flag in model.flags if (pair := pairs[flag]) is not None]
