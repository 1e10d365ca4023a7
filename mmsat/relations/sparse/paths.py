"""Builds the edges whose paths between members are a relation.

The builder carries a port for each event along the expression: a node that comes after every
member with a path to that event so far, or NONE. A step moves ports, and where several must be
passed on together a relay joins them. Each step adds about one edge for each event.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, WRITE
from mmsat.model.relations import EVERY_EVENT, At, Closure, Path, Relation, Step, Union, branches
from mmsat.relations.sparse import stamps
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.plan import Branch
from mmsat.trace.columns import Trace

ANY = EVERY_EVENT.own
PO, PO_LOC, PO_RT, RF, SUPERSEDED = Step.PO, Step.PO_LOC, Step.PO_RT, Step.RF, Step.SUPERSEDED


class Paths:
    """Adds strands to `edges`.

    Attributes:
        superseding: for an event with a `superseded` edge, the read that gives it; else 0. Empty
            if there is no such step.
    """

    def __init__(self, trace: Trace, links: Links, sources: Ints, edges: Edges) -> None:
        self.trace = trace
        self.links = links
        self.sources = sources
        self.edges = edges
        self.carried = buffers.ints(trace.size, 0)
        self.superseding = buffers.ints(0, 0)
        self.location = NONE

    def add(self, strand: Branch, location: int) -> None:
        """Relate the strand's members; only those on `location`, unless that is NONE."""
        starts, relation, ends, members, gated, _ = strand
        if not (starts & self.trace.sorts and ends & self.trace.sorts):
            return
        self.location = location
        self.edges.gated = gated
        ports = self._members(starts)
        if isinstance(relation, Closure) and starts == ends == members.own:
            self._close_over_members(relation.body, ports, members.other)
        elif relation is PO or relation is PO_LOC:
            self._chain(ports, self._links_of(relation), ends, starts & ends, True)
            self._attach(ports, ends)
        else:
            self._attach(self._follow(relation, ports, ends), ends)
        self.edges.gated = False

    def _has(self, mask: int, event: int) -> bool:
        return mask >> self.trace.sort[event] & 1 != 0

    def _is_member(self, mask: int, event: int) -> bool:
        here = self.location == NONE or self.location == self.trace.location[event]
        return here and self._has(mask, event)

    def _links_of(self, step: Relation) -> Ints:
        return self.links.previous if step is PO else self.links.previous_here

    def _members(self, mask: int) -> Ints:
        ports = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            ports[event] = event if self._is_member(mask, event) else NONE
        return ports

    def _attach(self, ports: Ints, ends: int) -> None:
        for event in range(self.trace.size):
            if ports[event] != NONE and self._is_member(ends, event):
                self.edges.add(ports[event], event)

    def _follow(self, relation: Relation, ports: Ints, wanted: int) -> Ints:
        """The ports after `relation`, at least on the events in `wanted`. Uses up `ports`."""
        if isinstance(relation, Path):
            parts = relation.parts
            for index in range(1, len(parts)):
                after = parts[index]
                needed = after.events.own if isinstance(after, At) else ANY
                ports = self._follow(parts[index - 1], ports, needed)
            return self._follow(parts[len(parts) - 1], ports, wanted)
        if isinstance(relation, Union):
            joined = buffers.ints(self.trace.size, NONE)
            for branch in relation.branches:
                self._join(joined, self._follow(branch, buffers.copy(ports), wanted))
            return joined
        if isinstance(relation, Closure):
            return self._close(relation.body, ports)
        if isinstance(relation, At):
            return self._keep(ports, relation.events.own, relation.events.other)
        if relation is PO or relation is PO_LOC:
            return self._chain(ports, self._links_of(relation), wanted, 0, True)
        if relation is RF:
            return self._hop(ports, self.sources)
        if relation is PO_RT:
            overtaken = stamps.before_later_begins(self.trace, self.links, self.edges, ports)
            return self._chain(overtaken, self.links.previous, wanted, 0, False)
        return stamps.after_in_real_time(self.trace, self.edges, ports)

    def _keep(self, ports: Ints, own: int, other: int) -> Ints:
        for event in range(self.trace.size):
            if not self._has(own, event):
                ports[event] = NONE
            elif ports[event] != NONE and not self._has(other, event):
                self.edges.gated = True
                ports[event] = self.edges.relay_after(ports[event], event)
                self.edges.gated = False
        return ports

    def _join(self, joined: Ints, ports: Ints) -> None:
        for event in range(self.trace.size):
            if joined[event] == NONE:
                joined[event] = ports[event]
            elif ports[event] != NONE:
                joined[event] = self.edges.relay_after(joined[event], event)
                self.edges.add(ports[event], joined[event])

    def _hop(self, ports: Ints, origins: Ints) -> Ints:
        """Give each event the port of its origin."""
        moved = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            origin = origins[event]
            if origin < 0 or ports[origin] == NONE:
                moved[event] = NONE
            else:
                moved[event] = ports[origin] = self.edges.standing_at(ports[origin], origin)
        return moved

    def _chain(self, ports: Ints, links: Ints, wanted: int, covering: int, turns: bool) -> Ints:
        """Give each wanted event the ports of all the events before it along `links`.

        A member in `covering` is itself ordered after what it receives, so it needs no relay.
        What is carried along is a node, or `-2 - relay` for a relay that nobody has received yet
        and so may still take more edges. Paths turn at the event that has the port if `turns`, and
        otherwise where the port stands.
        """
        for event in range(self.trace.size):
            carried = self.carried[links[event]] if links[event] >= 0 else NONE
            port = ports[event]
            ports[event] = NONE
            if self._has(wanted, event):
                ports[event] = carried = carried if carried >= NONE else -2 - carried
            if port == event and (carried == NONE or self._has(covering, event)):
                carried = event
            elif port == event and carried < NONE:
                self.edges.add(event, -2 - carried)
            elif port != NONE:
                relay = self.edges.relay_after(
                    port, ~event if turns else ~self.edges.event_at(port)
                )
                if carried != NONE:
                    self.edges.add(carried if carried >= 0 else -2 - carried, relay)
                carried = -2 - relay
            self.carried[event] = carried
        return ports

    def _close(self, body: Relation, ports: Ints) -> Ints:
        exits = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            exits[event] = self.edges.relay(event)
            entry = self.edges.relay(event)
            if ports[event] != NONE:
                self.edges.add(ports[event], entry)
            ports[event] = entry
        self._loop(body, ports, exits)
        return exits

    def _close_over_members(self, body: Relation, members: Ints, everywhere: int) -> None:
        """A closure that is a whole strand, where an event in every view is its own relay."""
        entries = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            if members[event] == NONE:
                entries[event] = self.edges.relay(event)
            elif self._has(everywhere, event):
                entries[event] = event
            else:
                entries[event] = self.edges.relay_after(event, event)
        self._loop(body, entries, members)

    def _loop(self, body: Relation, entries: Ints, exits: Ints) -> None:
        """Lead every branch of `body` from the entries back to the entries, and to the exits."""
        for branch in branches(body):
            if branch is SUPERSEDED:
                self._supersede(entries, exits)
                continue
            if branch is PO or branch is PO_LOC:
                ports = self._hop(entries, self._links_of(branch))  # the loop does the rest
            else:
                ports = self._follow(branch, buffers.copy(entries), ANY)
            for event in range(self.trace.size):
                if ports[event] != NONE:
                    self._arrive(ports[event], entries[event], exits[event])

    def _arrive(self, port: int, entry: int, exit_: int) -> int:
        if exit_ != NONE and exit_ != entry:
            self.edges.add(port, exit_)
        return self.edges.add(port, entry)

    def _supersede(self, entries: Ints, exits: Ints) -> None:
        """From an event to the source of its next read in `po-loc`, if that saw another write."""
        self.superseding = buffers.ints(self.trace.size, 0)
        last_known = self.carried  # reads whose source is still open are passed over
        initial = NONE
        for read in range(self.trace.size):
            previous = self.links.previous_here[read]
            earlier = last_known[previous] if previous >= 0 else NONE
            source = self.sources[read]
            last_known[read] = earlier if self._saw(read) == NO_SOURCE else read
            if source == NO_SOURCE or earlier == NONE or source == self._saw(earlier):
                continue
            self.superseding[earlier] = read
            if source != INITIAL:
                self._arrive(entries[earlier], entries[source], exits[source])
                continue
            if initial == NONE:
                initial = self._before_all(exits)
            self.edges.add(entries[earlier], initial)

    def _saw(self, event: int) -> int:
        return event if self.trace.kind[event] & WRITE else self.sources[event]

    def _before_all(self, exits: Ints) -> int:
        """The initial writes, as a relay that stands just past the last event."""
        relay = self.edges.relay(self.trace.size)
        for other in range(self.trace.size):
            if exits[other] != NONE:
                self.edges.add(relay, exits[other])
        return relay
