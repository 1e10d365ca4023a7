"""Checks that an order respects a relation, without listing the relation's pairs."""

import cython

from mmsat import buffers
from mmsat.buffers import Ints, Longs
from mmsat.kinds import INITIAL, NO_BEGIN, READ, WRITE
from mmsat.model.regular import ON_WRITE_ORDER, WITHIN_CAUSAL_ORDER
from mmsat.model.relations import EVERY_EVENT, Here, Step
from mmsat.verify.circuits import NOBODY, OWN, TOO_WIDE, table
from mmsat.verify.nearby import Nearby
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import Check
from mmsat.verify.spreading import Spreader
from mmsat.verify.tables import Tables, tables_of
from mmsat.verify.windows import Windows

_PO_LOC, _PO_RT, _RT = Step.PO_LOC, Step.PO_RT, Step.RT
_RF = Step.RF
_SEQUENTIAL = WITHIN_CAUSAL_ORDER | ON_WRITE_ORDER
_UNMARKED = 2**31 - 1
_ANYWHERE = -1
_QUICK_SWEEPS = 128  # passes times states
_SWEPT_PER_VISIT = 8


class Rules:
    """Checks whatever `order` holds at the time; each thread needs its own.

    Attributes:
        origins, targets: the sets at the two ends of the relation that is being checked.
    """

    def __init__(self, order: LoadedOrder, spreader: Spreader) -> None:
        self.order = order
        self.execution = self.order.execution
        self.spreader = spreader
        self.origins, self.targets = buffers.octets(2 * OWN), buffers.octets(2 * OWN)

    def check(self, check: Check, per_location: bool) -> None:
        execution = self.execution
        origins, targets, sorts = check.origins, check.targets, execution.trace.sorts
        if not (origins.own & sorts and targets.own & sorts):
            return
        if isinstance(check.middle, Tables) and self._leads_forwards(check.steps):
            return
        buffers.load(self.origins, table(origins))
        buffers.load(self.targets, table(targets))
        middle = check.middle
        if isinstance(middle, Tables):
            event = self._search(middle, check)
        elif middle is _RF:
            event = self._scan_sources()
        else:
            event = self._scan_step(middle, per_location)
        if event != NOBODY:
            raise execution.flaw(event, f"is out of place for {check.label}")

    def _leads_forwards(self, steps: frozenset[Step] | None) -> bool:
        """Whether each of the steps does, and so any rule of them. The order has all accesses.

        A path passes a fence only along its thread, so the order need not have those.
        """
        if steps is None or not steps <= _SEQUENTIAL:
            return False
        buffers.load(self.origins, table(EVERY_EVENT))
        buffers.load(self.targets, table(EVERY_EVENT))
        if self._scan_step(Step.PO, False) != NOBODY or self._scan_sources() != NOBODY:
            return False
        if steps <= WITHIN_CAUSAL_ORDER:
            return True
        return not self.order.is_grouped and self._is_in_memory_order()  # `fr` may stay in a group

    def _is_in_memory_order(self) -> bool:
        """Whether each read sees the latest write, and each write overwrites the agreed one."""
        execution, overwritten = self.execution, self.spreader.overwritten
        memory = buffers.ints(execution.trace.location_count, INITIAL)
        for index in range(self.order.size if len(overwritten) else 0):
            event, kind = self.order.events[index], self.order.kind[index]
            location = execution.trace.location[event]
            if kind & READ and execution.source[event] != memory[location]:
                return False
            if kind & WRITE:
                if overwritten[event] != memory[location]:
                    return False
                memory[location] = event
        return len(overwritten) > 0

    def _scan_sources(self) -> int:
        """A read whose source is an origin, and is not placed before the read's group."""
        events, role, source = self.order.events, self.order.role, self.execution.source
        group, due = self.execution.trace.group, buffers.octets(self.execution.size)
        for index in range(self.order.size):
            due[events[index]] = self.origins[role[index]]
        placed = 0
        for index in range(self.order.size):
            read = events[index]
            if not self.order.is_grouped or group[read] == read:
                while placed < index:
                    due[events[placed]] = False
                    placed += 1
            write, has_source = max(source[read], 0), source[read] >= 0
            if has_source & (due[write] != 0) & (self.targets[role[index]] != 0):
                return read
        return NOBODY

    def _scan_step(self, step: Step, per_location: bool) -> int:
        execution, trace = self.execution, self.execution.trace
        stamped, released = step is _RT, step is _PO_RT
        if (stamped or released) and not len(trace.begin):
            return NOBODY
        if stamped and per_location:
            group, groups = trace.location, trace.location_count
        elif stamped:
            group, groups = buffers.ints(execution.size, 0), 1
        elif step is _PO_LOC or per_location:
            group = execution.tracks()
            groups = execution.track_count
        else:
            group, groups = trace.thread, trace.thread_count
        release = execution.releases() if released else buffers.ints(0, 0)
        latest = buffers.longs(groups)
        with cython.nogil:
            event = self._scan(group, latest, stamped, release)
        return event

    def _scan(self, group: Ints, latest: Longs, stamped: bool, release: Ints) -> int:
        """An origin that is placed after a target of its group that began after it ended.

        Each of `po`, `po-loc`, `po-rt` and `rt` says that one interval ends before another begins.
        Only the last takes the intervals from the stamps; the others count in events.
        """
        events, role, origins, targets = (
            self.order.events,
            self.order.role,
            self.origins,
            self.targets,
        )
        for index in range(len(latest)):
            latest[index] = NO_BEGIN
        for index in range(self.order.size):
            begin = end = event = events[index]
            if stamped:
                begin, end = self.execution.trace.begin[event], self.execution.trace.end[event]
            elif len(release):
                end = release[event] - 1
            begin = begin if targets[role[index]] else NO_BEGIN
            begin = latest[group[event]] = max(latest[group[event]], begin)
            is_late = end < begin
            if is_late & origins[role[index]]:  # no branch, which would be mispredicted
                return event
        return NOBODY

    def _search(self, tables: Tables, check: Check) -> int:
        trace, thread = self.execution.trace, self.order.thread
        if (
            check.nearby is not None
            and (event := self._search_nearby(tables, check.nearby)) != TOO_WIDE
        ):
            return event
        if not check.leaves_location:
            self.spreader.load(tables, thread, 1 if thread == NOBODY else trace.thread_count)
            return self._find_early(_ANYWHERE)
        # The order holds a view for each location, and pairs between those do not count.
        by_thread = check.opening is not None and trace.thread_count < trace.location_count
        passes = trace.thread_count if by_thread else trace.location_count
        if check.is_causal and passes * tables.states > _QUICK_SWEEPS:
            work = passes * tables.states * (trace.size / _SWEPT_PER_VISIT)
            windows = Windows(self.order, self.spreader, self.origins, self.targets)
            if (event := windows.find_early(tables, work)) != TOO_WIDE:
                return event
        self.spreader.load(tables, thread, passes)
        if self._find_early(_ANYWHERE) == NOBODY:
            return NOBODY
        if check.opening is not None and by_thread:
            return self._search_by_thread(*check.opening)
        for location in range(passes):
            if (event := self._find_early(location)) != NOBODY:
                return event
        return NOBODY

    def _search_nearby(self, tables: Tables, term: Here) -> int:
        """Or `TOO_WIDE`. Only some pairs of `term` are listed, so no other check may get them."""
        trace = self.execution.trace
        apart = Rules(self.order, Spreader(self.execution, self.spreader.overwritten, {}))
        apart.origins, apart.targets = self.origins, self.targets
        work = trace.thread_count * tables_of(term.closure).states * (trace.size / _SWEPT_PER_VISIT)
        if not Nearby(self.order, apart.spreader).list_links(term, work):
            return TOO_WIDE
        apart.spreader.load(tables, NOBODY, 1)
        return apart._find_early(_ANYWHERE)

    def _find_early(self, only: int) -> int:
        """A target that an origin placed at or after it leads to, both on the location `only`."""
        events, role, location = self.order.events, self.order.role, self.execution.trace.location
        origins, arrivals = self.spreader.origins, self.spreader.arrivals
        with cython.nogil:
            for index in range(self.order.size):
                counts = only == _ANYWHERE or location[events[index]] == only
                origins[index] = events[index] if counts and self.origins[role[index]] else NOBODY
        self.spreader.spread(self.order.size)
        group, place = self.execution.trace.group, 0  # where the event's group starts
        with cython.nogil:
            for index in range(self.order.size):
                event = events[index]
                place = place if self.order.is_grouped and group[event] != event else index
                is_early = arrivals[event] > place and self.targets[role[index]]
                if is_early and (only == _ANYWHERE or location[event] == only):
                    return event
        position = arrivals[self.execution.size]  # nothing precedes the initial writes
        return events[position - 1] if position else NOBODY

    def _search_by_thread(self, lead: Step | None, sorts: int, rest: Tables) -> int:
        trace, source, position = (
            self.execution.trace,
            self.execution.source,
            self.order.positions(),
        )
        openers = buffers.ints(trace.size, 0)
        stays, any_read = lead is None, lead is _RF
        for event in range(trace.size):
            origin = event if stays else source[event]
            if origin < 0 or not (position[origin] and sorts >> trace.sort[event] & 1):
                continue
            leads = stays or any_read or trace.thread[origin] != trace.thread[event]
            if leads and self.origins[self.order.role[position[origin] - 1]]:
                openers[event] = position[origin]
        self.spreader.load(rest, self.order.thread, trace.thread_count)
        for thread in range(trace.thread_count):
            if (event := self._find_early_by(openers, thread)) != NOBODY:
                return event
        return NOBODY

    def _find_early_by(self, openers: Ints, thread: int) -> int:
        """The same on every location, for the paths whose rest opens in `thread`.

        `openers` has, for an event where the rest may open, its origin's position. The marks are
        one entry of a vector clock: the last opener to lead to an event. Earlier ones then do too.
        """
        trace, origins, arrivals = (
            self.execution.trace,
            self.spreader.origins,
            self.spreader.arrivals,
        )
        events, role = self.order.events, self.order.role
        first_opener = buffers.ints(self.order.size + 1, _UNMARKED)  # by such a position
        earliest = buffers.ints(trace.location_count, _UNMARKED)  # of those from this position on
        for event in range(trace.size - 1, -1, -1):
            origins[event] = NOBODY
            if trace.thread[event] == thread and openers[event]:
                origins[event], first_opener[openers[event]] = event, event + 1
        self.spreader.spread(trace.size)
        for index in range(self.order.size - 1, -1, -1):
            event = events[index]
            location = trace.location[event]
            earliest[location] = min(earliest[location], first_opener[index + 1])
            if arrivals[event] >= earliest[location] and self.targets[role[index]]:
                return event
        return arrivals[trace.size] - 1
