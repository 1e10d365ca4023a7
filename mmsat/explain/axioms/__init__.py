"""Reasoning under axioms: the order that writes must have, until an axiom fails."""

from mmsat.explain.axioms.case import AxiomCase
from mmsat.explain.axioms.violations import conclude
from mmsat.explain.case import Logic

LOGIC = Logic(AxiomCase, AxiomCase.is_refuted, conclude, AxiomCase.open_choices)
