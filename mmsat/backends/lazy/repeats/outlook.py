"""Scores a state by how well the next events of each chain could go."""

from math import log

from mmsat import buffers
from mmsat.backends.lazy.repeats.machine import Machine
from mmsat.kinds import DIFFERS, NONE, READ, WRITE

SEVERAL = -2


class Outlook:
    """Runs the chains on in rounds, as if no write ever replaced another, and counts the stalls."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.program = self.machine.program
        self.chains = self.machine.chains
        program, chains = self.program, self.chains
        self.cursor = buffers.ints(chains.count, 0)
        self.written = buffers.longs(2 * program.value_count)
        self.writer = buffers.ints(2 * program.value_count, 0)
        self.clock = 0
        self.rounds = 12
        self.stall = 10
        self.decay = 90
        self.gain = 16
        self.balance = 16
        self.worth = buffers.longs(len(chains.event))
        self.weights = buffers.ints(self.rounds, 0)
        for turn in range(self.rounds):
            self.weights[turn] = int(self.stall * (self.decay / 100.0) ** turn + 0.5)
        self._value_positions()

    def _value_positions(self) -> None:
        chains = self.chains
        for chain in range(chains.certain):
            end = chains.start[chain + 1] - 1
            total = 0.0
            for position in range(chains.start[chain], end):
                total += self.gain + self.balance * log(
                    float(end - position) / (end - chains.start[chain])
                )
                self.worth[position + 1] = int(total)
        for chain in range(chains.certain, chains.count):
            self.worth[chains.start[chain] + 1] = -self.gain

    def score(self, at: int) -> int:
        chains = self.chains
        score = 0
        for chain in range(chains.count):
            self.cursor[chain] = self.machine.rows[at + chain]
            score += self.worth[self.cursor[chain]]
        began = self.clock + 1
        for turn in range(self.rounds):
            self.clock += 1
            for chain in range(chains.certain):
                position = self.cursor[chain]
                kind = self.program.kind[position]
                if not kind:
                    continue
                if not self._could_go(at, position, began):
                    score -= self.weights[turn]
                    continue
                self.cursor[chain] += 1
                if kind & WRITE:
                    token = self.program.gives[position]
                    if self.written[token] < began:
                        self.written[token] = self.clock
                        self.writer[token] = chain
                    elif self.writer[token] != chain:
                        self.writer[token] = SEVERAL
        return score

    def _could_go(self, at: int, position: int, began: int) -> bool:
        chains = self.chains
        program = self.program
        for index in range(chains.first_need[position], chains.first_need[position + 1]):
            need = chains.needs[index]
            if self.cursor[chains.chain[need]] <= need:
                return False
        if program.kind[position] & (READ | DIFFERS) != READ:
            return True
        token = program.wants[position]
        earlier = program.earlier[position]
        if earlier != NONE and self.machine.rows[at + chains.chain[earlier]] <= earlier:
            if token == (
                program.gives[earlier] if program.kind[earlier] & WRITE else program.wants[earlier]
            ):
                return True
            write = program.own_write[position]
            if write != NONE and self.cursor[chains.chain[write]] <= write:
                return False
        elif self.machine.rows[at + self.machine.memory + program.location[position]] == token:
            return True
        if not began <= self.written[token] < self.clock:
            return False
        return self.writer[token] != chains.chain[position]
