"""Moves ports along the basic steps that rest on program order, dependencies and sources.

A port is a node that comes after every member with a path to an event so far, or NONE. Each method
takes a port for each event and returns new ones, for about one edge an event. Before a port leaves
an event it is made to stand there, so that a path of nodes names the events that it turns at.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import ACCESS, NO_SOURCE, NONE
from mmsat.model.relations import Along, Runs, Step
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace

PO = Step.PO
BY_SOURCE, BY_LOCATION = Runs.SOURCE, Runs.LOCATION


class Steps:
    def __init__(self, trace: Trace, links: Links, sources: Ints, edges: Edges) -> None:
        self.trace = trace
        self.links = links
        self.sources = sources
        self.edges = edges
        self.carried = buffers.ints(trace.size, 0)

    def _has(self, mask: int, event: int) -> bool:
        return mask >> self.trace.sort[event] & 1 != 0

    def links_of(self, step: Step) -> Ints:
        return self.links.previous if step is PO else self.links.previous_here

    def keep(self, ports: Ints, own: int, other: int) -> Ints:
        """Those at a set of events."""
        kept = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            kept[event] = ports[event] if self._has(own, event) else NONE
        for event in range(self.trace.size if own != other else 0):
            if kept[event] != NONE and not self._has(other, event):
                self.edges.gated = True
                kept[event] = self.edges.relay_after(kept[event], event)
                self.edges.gated = False
        return kept

    def keep_foreign(self, ports: Ints) -> Ints:
        kept = buffers.ints(self.trace.size, NONE)
        for event in range(self.trace.size):
            if ports[event] != NONE and self.sources[event] >= 0 and not self._reads_own(event):
                kept[event] = ports[event]
        return kept

    def _reads_own(self, read: int) -> bool:
        return self.trace.thread[self.sources[read]] == self.trace.thread[read]

    def _leaving(self, ports: Ints, event: int) -> int:
        """The event's port, standing at it. It takes the old one's place, to be made only once."""
        if ports[event] != NONE:
            ports[event] = self.edges.standing_at(ports[event], event)
        return ports[event]

    def hop(self, ports: Ints, origins: Ints, wanted: int) -> Ints:
        """Give each wanted event the port of its origin."""
        moved = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            origin = origins[event] if self._has(wanted, event) else NONE
            moved[event] = self._leaving(ports, origin) if origin >= 0 else NONE
        return moved

    def read(self, ports: Ints, own: bool, wanted: int) -> Ints:
        """`rfi` if `own`, and otherwise `rfe`."""
        moved = buffers.ints(self.trace.size, NONE)
        for event in range(self.trace.size):
            source = self.sources[event]
            if source >= 0 and self._reads_own(event) == own and self._has(wanted, event):
                moved[event] = self._leaving(ports, source)
        return moved

    def depend(self, ports: Ints, dependency: int, wanted: int) -> Ints:
        trace = self.trace
        moved = buffers.ints(trace.size, NONE)
        for row in range(len(trace.dependency)):
            event = trace.dependency_event[row]
            if trace.dependency[row] == dependency and self._has(wanted, event):
                port = self._leaving(ports, trace.dependency_read[row])
                moved[event] = self.edges.junction(moved[event], port)
        return moved

    def chain(self, ports: Ints, step: Step, wanted: int, covering: int, turns: bool) -> Ints:
        """Give each wanted event the ports of all before it in `po` or `po-loc`.

        One node is carried along, which comes after all those ports. It is `open` while it is a
        relay that no event has received, and so may take more edges. With `a`, `b` and `d` giving
        and `c` receiving, that makes `a -> r`, `b -> r`, `r` for `c`, and then `r -> s`, `d -> s`.

        A port that the event before had too is on its way already. All of a group receive what its
        first event does.

        A member in `covering` is itself ordered after what it receives, so it needs no relay. Paths
        turn at the event that has the port if `turns`, and otherwise where the port stands.
        """
        moved = buffers.ints(self.trace.size, 0)
        is_open = buffers.octets(self.trace.size)
        group = self.trace.group
        # `po-loc` never has two events of a group to pass, in a model that has a graph.
        skips_group = turns and len(group) > 0 and step is PO
        links = self.links_of(step)
        for event in range(self.trace.size):
            link, port = links[event], ports[event]
            received = carried = self.carried[link] if link >= 0 else NONE
            receives = self._has(wanted, event)
            still_open = link >= 0 and is_open[link] != 0 and not receives
            if skips_group and self.links.around[event] != event:
                before = links[group[event]]
                received = self.carried[before] if before >= 0 else NONE
                still_open = link >= 0 and is_open[link] != 0 and group[event] != event
                still_open = still_open and carried != received
            moved[event] = received if receives else NONE
            if port != NONE and not (turns and link >= 0 and port == ports[link]):
                stands = self.edges.event_at(port)
                if stands == event and still_open:
                    self.edges.add(port, carried)
                elif stands == event and (carried == NONE or self._has(covering, event)):
                    carried = port
                else:
                    relay = self.edges.relay_after(port, ~event if turns else ~stands)
                    if carried != NONE:
                        self.edges.add(carried, relay)
                    carried, still_open = relay, True
            self.carried[event], is_open[event] = carried, still_open
        return moved

    def along(self, ports: Ints, term: Along, wanted: int) -> Ints:
        """A port is `held` until its run ends, and `released` to all the events after that."""
        size, links, through = self.trace.size, self.links_of(term.step), term.through
        by_source, by_location = term.runs is BY_SOURCE, term.runs is BY_LOCATION
        moved = buffers.ints(size, NONE)
        all_released, all_held, runs = self.carried, buffers.ints(size, 0), buffers.ints(size, 0)
        for event in range(size):
            link = links[event]
            released, held, run = NONE, NONE, NO_SOURCE
            if link >= 0:
                released, held, run = all_released[link], all_held[link], runs[link]
            own_run = self.sources[event] if by_source else size + event
            if by_location and self.trace.kind[event] & ACCESS:
                own_run = self.trace.location[event]
            if own_run != NO_SOURCE:  # a write, or a read whose source is still open, is in none
                if own_run != run:
                    released, held, run = self.edges.junction(released, held), NONE, own_run
                if self._has(wanted, event):
                    moved[event] = released
            if not self._has(through, event):
                released = held = NONE
            port = ports[event] if own_run != NO_SOURCE else NONE
            if port != NONE and not (by_location and link >= 0 and port == ports[link]):
                held = self.edges.junction(held, self.edges.standing_at(port, event))
            all_released[event], all_held[event], runs[event] = released, held, run
        return moved

    def within_groups(self, ports: Ints, wanted: int) -> Ints:
        """`si`: a relay for each group gathers its ports, and is the port of all its events."""
        trace = self.trace
        gathered, moved = self.carried, buffers.ints(trace.size, 0)
        for event in range(trace.size):
            first = trace.group[event]
            if first == event:
                gathered[first] = NONE
            if ports[event] != NONE and trace.kind[event] & ACCESS:
                port = self._leaving(ports, event)
                if gathered[first] == NONE:
                    gathered[first] = self.edges.relay_nowhere()
                self.edges.add(port, gathered[first])
        for event in range(trace.size):
            moved[event] = gathered[trace.group[event]] if self._has(wanted, event) else NONE
        return moved

    def relays_at_heads(self, pairs: Edges) -> Ints:
        relays = buffers.ints(self.trace.size, NONE)
        for pair in range(pairs.targets.size):
            head = pairs.targets.items[pair]
            if relays[head] == NONE:
                relays[head] = self.edges.relay(head)
        return relays

    def across(self, ports: Ints, pairs: Edges, arrivals: Ints) -> None:
        """Along any number of `pairs`, to the relays at their heads."""
        onward = self.carried
        for event in range(self.trace.size):
            onward[event] = self.edges.junction(arrivals[event], self._leaving(ports, event))
        for pair in range(pairs.targets.size):
            port = onward[pairs.sources.items[pair]]
            if port != NONE:
                self.edges.add(port, arrivals[pairs.targets.items[pair]])
