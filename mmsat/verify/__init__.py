"""Checks a witness or a refutation against the definitions, sharing no logic with any backend."""

from typing import TYPE_CHECKING

from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.verify.refutation import find_gap
from mmsat.verify.witness import find_flaw

if TYPE_CHECKING:
    from mmsat.verify.axioms.witness import Raised

__all__ = ["find_flaw", "find_gap", "raised_flags"]


def raised_flags(trace: Trace, model: Model, witness: Witness, budget: Budget) -> "list[Raised]":
    """The flags that `model` raises on a witness without a flaw. May raise `UndecidedError`."""
    from mmsat.verify.axioms import witness as axioms

    return axioms.raised_flags(trace, model, witness, budget)
