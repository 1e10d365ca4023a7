"""A trace as columns, and the traces that are made from it."""

from mmsat.trace.columns import DEFAULT_MODEL, Final, Trace
from mmsat.trace.events import Event

__all__ = ["DEFAULT_MODEL", "Event", "Final", "Trace"]
