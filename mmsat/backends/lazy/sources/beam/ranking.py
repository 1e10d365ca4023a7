"""Puts the states of a level in order of promise."""

from math import log

import cython

from mmsat import buffers
from mmsat.backends.lazy.sources.beam.lookahead import Lookahead
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.backends.lazy.sources.beam.pace import Pace
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.buffers import Stack

GRADES = 1 << 12  # how many costs, from the lowest, are told apart
CROWDING = buffers.ints_of([round(90 * log(1 + alike)) for alike in range(1 << 10)])


class Ranking:
    """A state's cost is its lookahead, and how far it is from what `heuristic` expects of a run."""

    def __init__(self, machine: Machine, heuristic: Heuristic) -> None:
        self.machine = machine
        self.chains = self.machine.chains
        self.lookahead = Lookahead(machine, heuristic)
        self.pace = Pace(machine, heuristic)
        self.switch_cost = heuristic.switch
        self.states = Stack(0)
        self.costs = Stack(0)
        self.spare_states = Stack(0)
        self.spare_costs = Stack(0)
        self.counts = buffers.ints(GRADES + 1, 0)
        self.sharing = buffers.ints(len(self.chains.event), 0)
        self.crowding = CROWDING

    def vary(self) -> None:
        self.pace.vary()

    def clear(self) -> None:
        self.states.size = self.costs.size = 0

    def enter(self, at: int, switches: int) -> None:
        cost: int = cython.cast(cython.longlong, self.pace.cost(at))
        cost += self.lookahead.cost(at) + self.switch_cost * switches
        if not self.states.size:
            self.origin = cost
        self.states.push(at)
        self.costs.push(cost - self.origin)

    def order(self) -> None:
        """Sort `states`. One pays for the better states that share even its rarest position."""
        machine = self.machine
        self._sort()
        self.pace.follow(self.states.items[0])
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
