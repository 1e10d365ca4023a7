"""Moves ports along `co` and `fr`, though the order of writes is not known yet.

A channel has two relays for each write: its gate, and then its exit. The exit comes after the gate,
and after the ports that are bound for later writes. The scheduler makes each gate wait for the exit
of the write that it has put just before, and so the gate is the write's new port.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, READ, WRITE
from mmsat.relations.sparse.edges import Edges
from mmsat.trace.columns import Trace


class Channels:
    """
    Attributes:
        firsts: the first node of each channel.
        offsets: by the slot of a write, how far its gate is from there. Empty without a channel.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.firsts = buffers.Stack(0)
        self.offsets = buffers.ints(0, 0)

    def add(self, edges: Edges, ports: Ints, sources: Ints, co: bool, fr: bool) -> Ints:
        """The ports after `co`, `fr` or their union."""
        trace = self.trace
        for event in range(trace.size):
            if ports[event] != NONE and self._slot_passed(event, sources, co, fr) != NONE:
                ports[event] = edges.standing_at(ports[event], event)
        gates = self._open(edges)
        first = self.firsts.items[self.firsts.size - 1]
        for event in range(trace.size):
            slot = self._slot_passed(event, sources, co, fr) if ports[event] != NONE else NONE
            if slot != NONE:
                edges.add(ports[event], first + self.offsets[slot] + 1)
        for event in range(trace.size):
            if gates[event] != NONE:
                edges.add(gates[event], gates[event] + 1)
        return gates

    def _slot_passed(self, event: int, sources: Ints, co: bool, fr: bool) -> int:
        """The write that all of the event's targets follow. An update comes right after its own."""
        kind, source = self.trace.kind[event], sources[event]
        if kind & WRITE:
            return event if co or kind & READ else NONE
        if not fr or source == NO_SOURCE:
            return NONE
        return self.trace.size + self.trace.location[event] if source == INITIAL else source

    def _open(self, edges: Edges) -> Ints:
        trace = self.trace
        first = edges.node_count()
        self.firsts.push(first)
        self.offsets = buffers.ints(trace.size + trace.location_count, 0)
        gates = buffers.ints(trace.size, NONE)
        for slot in range(len(self.offsets)):
            if slot >= trace.size or trace.kind[slot] & WRITE:
                gate = edges.gate(slot) if slot < trace.size else edges.relay_nowhere()
                self.offsets[slot] = gate - first
                edges.relay_nowhere()
                if slot < trace.size:
                    gates[slot] = gate
        return gates

    def exit_of(self, channel: int, write: int) -> int:
        """Its last edge is that from its gate."""
        return self.firsts.items[channel] + self.offsets[write] + 1

    def exit_before(self, gate: int, write: int, earlier: int) -> int:
        """The exit of the slot `earlier`, in the channel where `write` has this gate."""
        return gate - self.offsets[write] + self.offsets[earlier] + 1
