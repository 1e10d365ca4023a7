"""Reasoning under views: the orderings that each must have, until some form a cycle."""

from mmsat.explain.case import Logic
from mmsat.explain.views.case import ViewCase
from mmsat.explain.views.cycles import shortest_cycle
from mmsat.explain.views.inference import is_refuted, open_orders

LOGIC = Logic(ViewCase, is_refuted, shortest_cycle, open_orders)
