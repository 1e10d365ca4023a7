"""Puts the states of a level in order of promise."""

from math import log

import cython

from mmsat import buffers
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.backends.lazy.sources.lookahead import Lookahead
from mmsat.backends.lazy.sources.machine import Machine
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE

DRIFT = 24  # for each squared standard deviation by which a chain leads or lags
JUMPING = 400  # for each wait that is queued ahead of its turn
GRADES = 1 << 12  # how many costs, from the lowest, are told apart
CROWDING = buffers.ints_of([round(90 * log(1 + alike)) for alike in range(1 << 10)])


class Ranking:
    """A state's cost is its lookahead, and how far it is from what `heuristic` expects of a run."""

    def __init__(self, machine: Machine, heuristic: Heuristic) -> None:
        self.machine = machine
        self.chains = self.machine.chains
        self.lookahead = Lookahead(machine, heuristic)
        self.gain, self.horizon, self.switch_cost = (
            heuristic.gain,
            heuristic.horizon,
            heuristic.switch,
        )
        self.states = Stack(0)
        self.costs = Stack(0)
        self.spare_states = Stack(0)
        self.spare_costs = Stack(0)
        self.counts = buffers.ints(GRADES + 1, 0)
        self.sharing = buffers.ints(len(self.chains.event), 0)
        self.crowding = CROWDING
        self.goes_on = (
            buffers.ints(0, 0) if heuristic.times is None else self._after_waits(heuristic.times)
        )
        # The farther a viewer is ahead of the writes that it has seen, the better.
        self.paced = Stack(0)
        self.paced_events = 0
        for chain in range(0 if self.switch_cost else self.chains.certain):
            first = self.chains.event[self.chains.start[chain]]
            if self.machine.trace.thread[first] != self.chains.viewer:
                self.paced.push(chain)
                self.paced_events += self._length(chain)

    def _after_waits(self, times: Ints) -> Ints:
        """By position, the time of the event after a wait; the last time if there is none."""
        chains = self.chains
        goes_on = buffers.ints(len(chains.event), len(times))
        for event in range(len(chains.last_wait) - 1, -1, -1):
            if chains.last_wait[event] != NONE:
                goes_on[chains.position[chains.last_wait[event]]] = times[event]
        return goes_on

    def clear(self) -> None:
        self.states.size = self.costs.size = 0

    def enter(self, at: int, switches: int) -> None:
        cost = self.lookahead.cost(at) + self.switch_cost * switches + self._pace(at)
        if len(self.goes_on):
            cost += JUMPING * self._queue_jumps(at)
        if not self.states.size:
            self.origin = cost
        self.states.push(at)
        self.costs.push(cost - self.origin)

    def _pace(self, at: int) -> int:
        placed = 0
        for chain in range(self.chains.certain):
            placed += self._placed(at, chain)
        for chain in range(self.chains.certain, self.chains.count):
            placed -= self._placed(at, chain)  # an optional event is best kept in hand
        drift: int = cython.cast(cython.longlong, DRIFT * self._drift(at))
        return drift - self.gain * placed

    def _drift(self, at: int) -> float:
        share = drift = 0.0
        for index in range(self.paced.size):
            share += self._placed(at, self.paced.items[index]) / self.paced_events
        for index in range(self.paced.size):
            length = self._length(self.paced.items[index])
            lead = self._placed(at, self.paced.items[index]) - share * length
            drift += lead * lead / (min(length * (1 - share), self.horizon) + 4)
        return drift

    def _queue_jumps(self, at: int) -> int:
        """How often a wait is queued ahead of one, queued or about to be, that goes on sooner."""
        machine = self.machine
        jumps = 0
        end = machine.queue_end(at)
        for column in range(at + machine.queue, end):
            wait = machine.rows[column]
            for behind in range(column + 1, end):
                jumps += self._jumps(wait, machine.rows[behind])
            for chain in range(self.chains.certain):
                head = machine.rows[at + chain]
                if self._jumps(wait, head) and machine.can_move(at, head):
                    jumps += 1
        return jumps

    def _jumps(self, wait: int, other: int) -> bool:
        same = self.machine.program.location[other] == self.machine.program.location[wait]
        return same and self.goes_on[other] < self.goes_on[wait]

    def _placed(self, at: int, chain: int) -> int:
        return self.machine.rows[at + chain] - self.chains.start[chain]

    def _length(self, chain: int) -> int:
        return self.chains.start[chain + 1] - 1 - self.chains.start[chain]

    def order(self) -> None:
        """Sort `states`. One pays for the better states that share even its rarest position."""
        machine = self.machine
        self._sort()
        for index in range(self.states.size):
            at = self.states.items[index]
            alike = len(self.crowding) - 1
            for chain in range(self.chains.certain):
                position = machine.rows[at + chain]
                alike = min(alike, self.sharing[position])
                self.sharing[position] += 1
            self.costs.items[index] += self.crowding[alike]
        for index in range(self.states.size):
            for chain in range(self.chains.certain):
                self.sharing[machine.rows[self.states.items[index] + chain]] = 0
        self._sort()

    def _sort(self) -> None:
        size = self.states.size
        lowest = highest = self.costs.items[0]
        self.spare_states.size = self.spare_costs.size = 0
        for index in range(size):
            lowest = min(lowest, self.costs.items[index])
            highest = max(highest, self.costs.items[index])
            self.spare_states.push(self.states.items[index])
            self.spare_costs.push(self.costs.items[index])
        span = min(highest - lowest + 1, GRADES)
        for grade in range(span + 1):
            self.counts[grade] = 0
        for index in range(size):
            self.counts[min(self.spare_costs.items[index] - lowest + 1, span)] += 1
        for grade in range(span):
            self.counts[grade + 1] += self.counts[grade]
        for index in range(size):
            grade = min(self.spare_costs.items[index] - lowest, span - 1)
            self.states.items[self.counts[grade]] = self.spare_states.items[index]
            self.costs.items[self.counts[grade]] = grade
            self.counts[grade] += 1
