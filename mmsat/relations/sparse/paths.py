"""Builds the edges whose paths between members are a relation, by carrying ports along it.

`steps` says what a port is, and moves ports along each basic step.
"""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, WRITE, Dependency
from mmsat.model.regular import image, without_program_order
from mmsat.model.relations import Along, At, Closure, Here, Path, Relation, Step, Union
from mmsat.relations.sparse import stamps
from mmsat.relations.sparse.channels import Channels
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.network import Crossing, LocalPairs
from mmsat.relations.sparse.plan import (
    CO_OR_FR,
    Branch,
    local_closure,
    options_of,
    stages_of,
)
from mmsat.relations.sparse.steps import Steps
from mmsat.sorts import ACCESSES, EVENTS
from mmsat.trace.columns import Trace

PO, PO_LOC, PO_RT, RT, SUPERSEDED = Step.PO, Step.PO_LOC, Step.PO_RT, Step.RT, Step.SUPERSEDED
RF, RFE, RFI, FOREIGN, CO, FR = Step.RF, Step.RFE, Step.RFI, Step.FOREIGN, Step.CO, Step.FR
SI = Step.SI
_DEPENDENCIES: dict[Relation, int] = {
    Step.ADDR: Dependency.ADDR,
    Step.DATA: Dependency.DATA,
    Step.BRANCH: Dependency.CTRL,
    Step.RMW: Dependency.RMW,
}


class _Ends:
    """Where the branches of a union end. `nodes` are given, or else `grow` as ports arrive.

    Attributes:
        also: further nodes that take the same edges; may be empty.
        own: where nodes grow, whether one is a relay of this union, and so can take more edges.
        whole: whether a port that reaches one event of a group is as good as at all of them.
    """

    nodes: Ints
    also: Ints
    own: buffers.Bytes
    grow: bool
    whole: bool


class Paths:
    """Adds branches to `edges`.

    Attributes:
        grouped: whether a group takes one place; for the caller to set.
        known: the pairs of each `Here`, by its branch.
        crossings: the relays that those pairs lead to.
        superseding: for an event with a `superseded` edge, the read that gives it; else 0. Empty
            if there is no such step.
    """

    def __init__(
        self,
        trace: Trace,
        links: Links,
        sources: Ints,
        edges: Edges,
        known: dict[Branch, LocalPairs],
    ) -> None:
        self.trace = trace
        self.edges = edges
        self.known = known
        self.grouped = False
        self.steps = Steps(trace, links, sources, edges)
        self.channels = Channels(trace)
        self.crossings: list[Crossing] = []
        self.superseding = buffers.ints(0, 0)

    def add(self, branch: Branch, location: int) -> None:
        """Relate the branch's members; only those on `location`, unless that is NONE."""
        starts, relation, ends, members, gated, _, _ = branch
        if not (starts & self.trace.sorts and ends & self.trace.sorts):
            return
        self.edges.gated = gated
        ports = self.members(starts, location)
        if relation is PO or relation is PO_LOC:
            self._attach(self.steps.chain(ports, relation, ends, starts & ends, True), location)
        elif isinstance(relation, Closure) and starts == ends == members.own:
            self._close_over_members(relation.body, ports, members.other)
        else:
            targets = self._ending_at(self.members(ends, location))
            targets.whole = self.grouped
            self._lead(relation, ports, ends, targets)
        self.edges.gated = False

    def _has(self, mask: int, event: int) -> bool:
        return mask >> self.trace.sort[event] & 1 != 0

    def members(self, mask: int, location: int) -> Ints:
        """Each is its own port."""
        ports = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            here = location == NONE or location == self.trace.location[event]
            ports[event] = event if here and self._has(mask, event) else NONE
        return ports

    def _attach(self, ports: Ints, location: int) -> None:
        for event in range(self.trace.size):
            if ports[event] == NONE or (self.grouped and self._repeats(ports, event, EVENTS)):
                continue
            if location in (NONE, self.trace.location[event]):
                self.edges.add(ports[event], event)

    def _repeats(self, ports: Ints, event: int, wanted: int) -> bool:
        """Whether the first event of its group is another, is wanted, and has the same port."""
        first = self.trace.group[event]
        return first != event and ports[first] == ports[event] and self._has(wanted, first)

    def follow(self, relation: Relation, ports: Ints, wanted: int) -> Ints:
        """The ports after `relation`, at least on the events in `wanted`."""
        if isinstance(relation, Step) or relation is CO_OR_FR:
            return self._step(relation, ports, wanted)
        if isinstance(relation, At):
            return self.steps.keep(ports, relation.events.own, relation.events.other)
        if isinstance(relation, Closure):
            return self._close(relation, ports, wanted, False)
        if isinstance(relation, Along):
            return self.steps.along(ports, relation, wanted)
        if isinstance(relation, Here):
            return self._cross(relation, ports)
        if closure := self._starred(relation):
            return self._close(closure, ports, wanted, True)
        ends = self._growing()
        self._lead(relation, ports, wanted, ends)
        return ends.nodes

    def _starred(self, relation: Relation) -> Closure | None:
        """The closure, if the relation is that or else any event with itself."""
        if not isinstance(relation, Union) or len(relation.branches) != 2:
            return None
        stay, move = relation.branches
        everywhere = isinstance(stay, At) and not self.trace.sorts & ~stay.events.other
        return move if everywhere and isinstance(move, Closure) else None

    def _step(self, step: Relation, ports: Ints, wanted: int) -> Ints:
        steps = self.steps
        if step is PO or step is PO_LOC:
            return steps.chain(ports, step, wanted, 0, True)
        if step is RF:
            return steps.hop(ports, steps.sources, wanted)
        if step is RFE or step is RFI:
            return steps.read(ports, step is RFI, wanted)
        if step is SI and not len(self.trace.group):  # part of a trace may have none left
            return steps.keep(ports, ACCESSES, ACCESSES)
        if step is SI:
            return steps.within_groups(ports, wanted)
        if step is FOREIGN:
            return steps.keep_foreign(ports)
        if step is RT:
            return stamps.after_in_real_time(self.trace, self.edges, ports)
        if step is PO_RT:
            overtaken = stamps.before_later_begins(self.trace, steps.links, self.edges, ports)
            return steps.chain(overtaken, PO, wanted, 0, False)
        if step in _DEPENDENCIES:
            return steps.depend(ports, _DEPENDENCIES[step], wanted)
        return self.channels.add(self.edges, ports, steps.sources, step is not FR, step is not CO)

    def _cross(self, term: Here, ports: Ints) -> Ints:
        local, first = self.known[local_closure(term)], self.edges.node_count()
        arrivals = self.steps.relays_at_heads(local.pairs)
        self.crossings.append((range(first, self.edges.node_count()), local))
        self.steps.across(ports, local.pairs, arrivals)
        return arrivals

    def _ending_at(self, nodes: Ints) -> _Ends:
        ends = _Ends()
        ends.nodes, ends.also, ends.grow = nodes, buffers.ints(0, 0), False
        ends.whole = False
        return ends

    def _growing(self) -> _Ends:
        ends = self._ending_at(buffers.ints(self.trace.size, NONE))
        ends.grow, ends.own = True, buffers.octets(self.trace.size)
        return ends

    def _joined(self, first: Ints, second: Ints, wanted: int) -> Ints:
        ends = self._growing()
        self._arrive(first, wanted, ends)
        self._arrive(second, wanted, ends)
        return ends.nodes

    def _lead(self, relation: Relation, ports: Ints, wanted: int, ends: _Ends) -> None:
        """Lead `relation` to the `wanted` of `ends`. A union at its end then needs no relays."""
        if not wanted & self.trace.sorts:
            return
        if isinstance(relation, Path):
            *stages, (last, last_wanted) = stages_of(relation, wanted)
            for index, (part, needed) in enumerate(stages, 1):
                if not needed & self.trace.sorts:
                    return
                following = stages[index][0] if index < len(stages) else last
                if following is SI and self.grouped:
                    joint = self._growing()
                    joint.whole = True
                    self._lead(part, ports, needed, joint)
                    ports = joint.nodes
                else:
                    ports = self.follow(part, ports, needed)
            self._lead(last, ports, last_wanted, ends)
        elif (
            isinstance(relation, Union) and relation is not CO_OR_FR and not self._starred(relation)
        ):
            for option in options_of(relation):
                self._lead(option, ports, wanted, ends)
        else:
            self._arrive(self.follow(relation, ports, wanted), wanted, ends)

    def _arrive(self, ports: Ints, wanted: int, ends: _Ends) -> None:
        nodes = ends.nodes
        for event in range(self.trace.size):
            port = ports[event]
            if port == NONE or not self._has(wanted, event):
                continue
            if ends.whole and self._repeats(ports, event, wanted):
                continue
            if not ends.grow:
                self._arrive_at(port, event, ends)
            elif nodes[event] == NONE:
                nodes[event] = port
            else:
                if not ends.own[event]:
                    nodes[event] = self.edges.relay_after(nodes[event], event)
                    ends.own[event] = True
                self.edges.add(port, nodes[event])

    def _arrive_at(self, port: int, event: int, ends: _Ends) -> int:
        if len(ends.also) and ends.also[event] not in (NONE, ends.nodes[event]):
            self.edges.add(port, ends.also[event])
        return self.edges.add(port, ends.nodes[event]) if ends.nodes[event] != NONE else 0

    def _close(self, closure: Closure, ports: Ints, wanted: int, reflexive: bool) -> Ints:
        """One relay for each event that a turn of the loop may end at, to some purpose.

        With `po` as a branch, that would be every event. So a turn is then `po? ; others`.
        """
        others = without_program_order(closure.body)
        useful = image(others, EVENTS) & (wanted | image(closure, wanted, True))
        arrivals = buffers.ints(self.trace.size, NONE)
        entries = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            entry = ports[event]
            if self._has(useful, event):
                entry = arrivals[event] = self.edges.relay(event)
                if ports[event] != NONE:
                    entry = entry if reflexive else self.edges.relay_after(entry, event)
                    self.edges.add(ports[event], entry)
            entries[event] = entry
        exits = entries if reflexive else arrivals
        if others is not closure.body:
            opening = image(others, useful, True)
            later = self.steps.chain(entries, PO, wanted | opening, 0, True)
            entries, exits = (
                self._joined(entries, later, opening),
                self._joined(exits, later, wanted),
            )
        self._loop(others, entries, useful, self._ending_at(arrivals))
        return exits

    def _close_over_members(self, body: Relation, members: Ints, everywhere: int) -> None:
        """A closure that is a whole branch, where an event in every view is its own relay."""
        entries = buffers.ints(self.trace.size, 0)
        for event in range(self.trace.size):
            if members[event] == NONE:
                entries[event] = self.edges.relay(event)
            elif self._has(everywhere, event):
                entries[event] = event
            else:
                entries[event] = self.edges.relay_after(event, event)
        ends = self._ending_at(entries)
        ends.also = members
        self._loop(body, entries, EVENTS, ends)

    def _loop(self, body: Relation, entries: Ints, wanted: int, ends: _Ends) -> None:
        for option in options_of(body):
            if option is SUPERSEDED:
                self._supersede(entries, ends)
            elif option is PO_LOC or (option is PO and not len(self.trace.group)):
                # To the next event, and the loop does the rest.
                self._arrive(
                    self.steps.hop(entries, self.steps.links_of(option), wanted), wanted, ends
                )
            else:
                self._lead(option, entries, wanted, ends)

    def _supersede(self, entries: Ints, ends: _Ends) -> None:
        """From an event to the source of its next read in `po-loc`, if that saw another write."""
        self.superseding = buffers.ints(self.trace.size, 0)
        last_known = self.steps.carried  # reads whose source is still open are passed over
        initial = NONE
        for read in range(self.trace.size):
            previous = self.steps.links.previous_here[read]
            earlier = last_known[previous] if previous >= 0 else NONE
            source = self.steps.sources[read]
            last_known[read] = earlier if self._saw(read) == NO_SOURCE else read
            if source == NO_SOURCE or earlier == NONE or source == self._saw(earlier):
                continue
            self.superseding[earlier] = read
            if source != INITIAL:
                self._arrive_at(entries[earlier], source, ends)
                continue
            if initial == NONE:
                initial = self._before_all(ends.also)
            self.edges.add(entries[earlier], initial)

    def _saw(self, event: int) -> int:
        return event if self.trace.kind[event] & WRITE else self.steps.sources[event]

    def _before_all(self, members: Ints) -> int:
        """The initial writes, as a relay."""
        relay = self.edges.relay(self.trace.size)
        for event in range(len(members)):
            if members[event] != NONE:
                self.edges.add(relay, event)
        return relay
