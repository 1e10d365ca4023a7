"""A trace and a model to decide, with what every method needs to know about them."""

from collections.abc import Generator, Iterable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

from mmsat import buffers
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.order.engine import MAX_VIEW_EVENTS, order_writes
from mmsat.backends.lazy.order.hints import places_in
from mmsat.backends.lazy.sources import hints, subsets
from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.presence import Presence
from mmsat.backends.lazy.sources.reading import read_off
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.carrying import view_of
from mmsat.evidence import (
    Conflict,
    Count,
    Lemma,
    Tally,
    Witness,
    counted,
    events_in,
    lifted,
)
from mmsat.kinds import NO_SOURCE, NONE, READ, UNCERTAIN
from mmsat.model.relations import Step
from mmsat.model.syntax import Family, Model
from mmsat.relations.sparse.grouping import indices
from mmsat.relations.sparse.links import Links
from mmsat.trace import Final, Trace
from mmsat.trace.parts import subset
from mmsat.verify import find_flaw

if TYPE_CHECKING:
    from mmsat.backends.lazy.sources.beam.program import Program

Answer = Witness | Conflict

Method = Generator[float, None, Answer | None]
"""Works in short steps, and yields the share that it has done. It ends in None if it gives up."""


class Problem:
    """`known` has the sources that every witness has; see `Presence` for the other attributes."""

    def __init__(
        self,
        trace: Trace,
        model: Model,
        candidates: Candidates,
        budget: Budget,
        solver: str,
        meter: Meter,
    ) -> None:
        self.trace = trace
        self.model = model
        self.candidates = candidates
        self.budget = budget
        self.solver = solver
        self.meter = meter
        self.view_count = len(model.views(trace.thread_count))
        self.links = Links(trace)
        self.presence = Presence(candidates, self.links)
        self.known = self.presence.sources
        idle_reads = (event for event in self.presence.idle if trace.kind[event] & READ)
        unread = sum(candidates.sources[event] == NO_SOURCE for event in idle_reads)
        self.open_count = candidates.open_count - unread
        self.pins_writes = trace.transactional and len(trace.pin) > 0
        self.outlines: dict[tuple[Family, ...], Ints] = {}
        self.programs: dict[Family, Program] = {}

    def about(self, part: Trace, model: Model) -> "Problem":
        self.meter.add_pass(part.size)
        return Problem(part, model, Candidates(part), self.budget, self.solver, self.meter)

    def under(self, model: Model) -> "Problem":
        twin = copy(self)
        twin.model, twin.view_count = model, 1
        return twin

    def order_part(self, part: Trace, sources: Ints) -> Answer:
        self.meter.add_pass(part.size * self.view_count)
        return order_writes(part, self.model, sources, self.budget, self.solver)

    def order(
        self, sources: Ints, omitted: list[int], finals: Iterable[Final] | None = None
    ) -> Answer:
        """As `order_writes`, on the trace without the `omitted` events, whose sources are unset."""
        if not omitted:
            return self.order_part(self.trace, sources)
        kept = subsets.all_but(self.trace.size, omitted)
        part = subset(self.trace, kept, ())
        part.finals = part.finals if finals is None else tuple(finals)
        if part.finals and Candidates(part).impossible_final:
            return counted(Tally.FINALS, [])
        within = subsets.sources_within(sources, kept, part)
        answer = self.order_part(part, within)
        if isinstance(answer, Conflict):
            return lifted(answer, kept)
        orders = [subsets.events_at(order, kept) for order in answer.orders]
        return Witness(sources, orders, tuple(sorted(omitted)))

    def attempt(self, chosen: Ints, given: list[int]) -> tuple[Ints, dict[int, int], Answer]:
        """Order the events that happen with the `chosen` sources, and the uncertain ones `given`.

        Returns the sources of those events, `Presence.reasons`, and the answer.
        """
        sources = buffers.copy(chosen)
        presence = self.presence
        reasons = presence.reasons(sources, given)
        omitted = [event for event in presence.idle + presence.optional if event not in reasons]
        for event in omitted:
            sources[event] = NO_SOURCE
        for event in reasons:
            if self.trace.kind[event] & READ and not presence.may_read(event):
                return sources, reasons, counted(Tally.SOURCES, [event])
        return sources, reasons, self.order(sources, omitted)

    def completed(self, conflict: Conflict) -> Conflict:
        """With the lemma that shows which uncertain events happened, as `Presence` found."""
        suspects, lemmas = conflict
        if lemmas is None or not self.trace.kinds & UNCERTAIN:
            return conflict

        def with_readers() -> list[Lemma]:
            found = lemmas()
            readers = readers_of(events_in(found), self.presence.needed_by)
            return [*found, Count(Tally.SOURCES, [*readers, *self.presence.sourceless])]

        return Conflict(suspects, with_readers)

    @cached_property
    def logged_order(self) -> Ints:
        trace = self.trace
        return hints.by_stamps(trace, self.links) if len(trace.begin) else indices(trace.size)

    def times_in_step(self) -> Ints:
        return hints.between_anchors(self.trace, self.links, self.known, buffers.ints(0, 0))

    def outline(self) -> Ints | Conflict:
        """Orders what is known. That refutes the trace, or gives a likely order of all events."""
        if self.model.families not in self.outlines:
            trace, presence = self.trace, self.presence
            unsure = {trace.location[write] for write in self.optional_finals()}
            finals = [final for final in trace.finals if final.location not in unsure]
            answer = self.order(self.known, presence.idle + presence.optional, finals)
            if isinstance(answer, Conflict):
                return answer
            places = places_in(max(answer.orders, key=len), trace.size)
            times = hints.between_anchors(trace, self.links, self.known, places)
            self.outlines[self.model.families] = hints.by_times(trace, self.links, times)
        return self.outlines[self.model.families]

    def optional_finals(self) -> list[int]:
        """The optional events that write a final value."""
        trace = self.trace
        finals = {(location, value) for location, value, _ in trace.finals}
        optional = self.presence.optional
        return [
            event for event in optional if (trace.location[event], trace.stored[event]) in finals
        ]

    def witness_from(self, order: Ints, forwarding: bool, keeps_rules: bool) -> Witness | None:
        """From a legal order of all events: its own views if they will do, or else its sources.

        Unless the caller knows that it `keeps_rules` of the model, the verifier is asked.
        """
        trace = self.trace
        views = self.model.views(trace.thread_count)
        if len(views) * trace.size > MAX_VIEW_EVENTS:
            return None
        sources = buffers.copy(self.known)
        read_off(trace, self.links, order, forwarding, sources)
        uncertain = sorted(self.presence.idle + self.presence.optional)
        omitted = tuple(subsets.absent_from(order, uncertain, trace.size))
        witness = Witness(sources, [view_of(trace, order, view) for view in views], omitted)
        if (keeps_rules and not self.pins_writes) or self._is_valid(witness):
            return witness
        return self.confirm(witness)

    @property
    def follows_program_order(self) -> bool:
        """Whether every step of the model leads forwards in any legal order that keeps `po`."""
        trace, model = self.trace, self.model
        is_tied = model.reserving or trace.waits or len(trace.group)
        return not is_tied and model.steps.isdisjoint((Step.RT, Step.PO_RT, Step.SI))

    def confirm(self, proposal: Witness) -> Witness | None:
        """A witness with the proposed sources, if the engine finds one. It can't order queues."""
        if self.trace.waits:
            return None
        answer = self.order(proposal.sources, list(proposal.omitted))
        if not isinstance(answer, Witness):
            return None
        # What a part of the trace leaves out, a group or a pin may need.
        is_in_doubt = answer.omitted and (len(self.trace.group) or self.pins_writes)
        return None if is_in_doubt and not self._is_valid(answer) else answer

    def _is_valid(self, witness: Witness) -> bool:
        return not find_flaw(self.trace, self.model, witness, self.budget)


def readers_of(events: set[int], reasons: dict[int, int]) -> set[int]:
    """The reads whose sources make the uncertain ones among these events happen."""
    found: set[int] = set()
    for event in events:
        while reasons.get(event, NONE) != NONE and reasons[event] not in found:
            event = reasons[event]
            found.add(event)
    return found
