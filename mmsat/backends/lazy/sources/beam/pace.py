"""Scores a state by how its chains keep time: with one another, or with a hint."""

from array import array
from random import Random

from mmsat import buffers
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE

DRIFT = 24  # for each squared standard deviation by which a chain leads or lags
DEMAND = 3  # the ticks of one
LATELY = 0.05  # the weight of each level in what a chain's lead has lately been
ON_TIME = 10  # places by which an event may miss its hint at no cost
URGE = 3  # the most that a retry adds to the gain of one chain's events, or takes off


class Pace:
    """
    Attributes:
        clock: by position, how many ticks of its chain lie before it.
        paced: the chains that are expected to keep in step.
        lead: for each of those, how far ahead of the others it has lately been.
        gain: by chain, what each event placed takes off the cost.
        times: by position, the time that the hint gives it; empty without one.
        now: how many events the best state has placed.
    """

    def __init__(self, machine: Machine, heuristic: Heuristic) -> None:
        self.machine = machine
        self.chains = self.machine.chains
        self.horizon, self.usual_gain = heuristic.horizon, heuristic.gain
        self.sudden, self.urge = heuristic.sudden, URGE * (heuristic.retries > 1)
        self.late, self.early = heuristic.late, heuristic.early
        self.random = Random(0)
        self.gain = buffers.ints(self.chains.count, heuristic.gain)
        for chain in range(self.chains.certain, self.chains.count):
            self.gain[chain] = -heuristic.gain  # an optional event is best kept in hand
        self.times = buffers.ints(0, 0)
        if heuristic.times is not None:
            self._take_times(heuristic.times)
        self._set_clock(heuristic.by_demand)
        # The farther a viewer is ahead of the writes that it has seen, the better.
        self.paced = Stack(0)
        self.paced_ticks = 0
        for chain in range(0 if heuristic.switch or len(self.times) else self.chains.certain):
            first = self.chains.event[self.chains.start[chain]]
            if self.machine.trace.thread[first] != self.chains.viewer:
                self.paced.push(chain)
                self.paced_ticks += self._length(chain)
        self.lead = array("d", [0.0] * self.chains.count)
        self.lost = True

    def _set_clock(self, by_demand: bool) -> None:
        program = self.machine.program
        self.clock = buffers.ints(len(program.kind), 0)
        for position in range(len(program.kind) - 1):
            if program.kind[position]:
                ticks = DEMAND * program.is_demand(position) if by_demand else 1
                self.clock[position + 1] = self.clock[position] + ticks

    def _take_times(self, times: Ints) -> None:
        chains = self.chains
        self.times = buffers.ints(len(chains.event), len(times))
        for position in range(len(chains.event)):
            if chains.event[position] != NONE:
                self.times[position] = times[chains.event[position]]

    def vary(self) -> None:
        """For a retry: favour other chains. Dead ends are mostly bad luck, so that often does."""
        for chain in range(self.chains.certain):
            self.gain[chain] = self.usual_gain + self.random.randint(-self.urge, self.urge)
        self.lost = True

    def follow(self, at: int) -> None:
        """This is the best state of its level."""
        share, weight = self._share(at), 1.0 if self.lost else LATELY
        for index in range(self.paced.size):
            chain = self.paced.items[index]
            lead = self._ticked(at, chain) - share * self._length(chain)
            self.lead[chain] += weight * (lead - self.lead[chain])
        self.now = 0
        for chain in range(self.chains.count):
            self.now += self._placed(at, chain)
        self.lost = False

    def cost(self, at: int) -> float:
        if self.lost:
            self.follow(at)
        cost = DRIFT * self._drift(at)
        for chain in range(self.chains.count):
            cost -= self.gain[chain] * float(self._placed(at, chain))
        for chain in range(self.chains.certain if len(self.times) else 0):
            head = self.machine.rows[at + chain]
            cost += self.late * max(self.now - self.times[head] - ON_TIME, 0)
            if head > self.chains.start[chain]:
                cost += self.early * max(self.times[head - 1] - self.now - ON_TIME, 0)
        return cost

    def _share(self, at: int) -> float:
        ticked = 0.0
        for index in range(self.paced.size):
            ticked += self._ticked(at, self.paced.items[index])
        return ticked / max(self.paced_ticks, 1.0)

    def _drift(self, at: int) -> float:
        share, drift = self._share(at), 0.0
        for index in range(self.paced.size):
            chain = self.paced.items[index]
            length = self._length(chain)
            lead = self._ticked(at, chain) - share * length
            drift += lead * lead / (min(length * (1 - share), self.horizon) + 4)
            drift += self.sudden * (lead - self.lead[chain]) * (lead - self.lead[chain])
        return drift

    def _placed(self, at: int, chain: int) -> int:
        return self.machine.rows[at + chain] - self.chains.start[chain]

    def _ticked(self, at: int, chain: int) -> int:
        return self.clock[self.machine.rows[at + chain]]

    def _length(self, chain: int) -> int:
        return self.clock[self.chains.start[chain + 1] - 1]
