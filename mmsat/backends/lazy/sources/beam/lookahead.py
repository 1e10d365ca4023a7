"""Scores a state by how smoothly the next events of each chain could go."""

from mmsat import buffers
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.kinds import DIFFERS, NONE, READ, WRITE

FADING = 0.94  # of the costs, from one round to the next
STALL = 16  # the cost of a round in which a chain can't go on
# The fields of a position in `table`.
WANTS = 0  # the token that it needs from memory, or NONE
GIVES = 1  # the token that it writes, or NONE
LOCATION = 2
EARLIER = 3  # its thread's previous access there; until that is placed, memory is no help
EARLIER_CHAIN = 4
SAME = 5  # whether that access leaves the very token that it wants
NEED = 6  # a position that it must follow
NEED_CHAIN = 7
FIELDS = 8
_SEVERAL = -2


class Lookahead:
    """Runs the chains on in rounds, as if a read could see any write of that run, however stale.

    Each run numbers its writes, on from the last run's, so nothing needs clearing in between.
    """

    def __init__(self, machine: Machine, heuristic: Heuristic) -> None:
        self.machine = machine
        self.chains = self.machine.chains
        self.cursor = buffers.ints(self.chains.count, 0)
        self.weights = buffers.ints_of(
            [round(16 * FADING**turn) for turn in range(heuristic.rounds)]
        )
        self.run = 0
        self.stale = heuristic.stale
        tokens = 2 * self.machine.program.value_count
        self.written_in = buffers.longs(tokens)  # the run that last wrote the token,
        self.writer = buffers.ints(tokens, 0)  # from which chain,
        self.version = buffers.ints(tokens, 0)  # and as which write of its location
        self.touched_in = buffers.longs(self.machine.trace.location_count)
        self.writes = buffers.ints(self.machine.trace.location_count, 0)
        self._fill_table()

    def _fill_table(self) -> None:
        program, chains = self.machine.program, self.chains
        self.table = buffers.ints(FIELDS * len(program.kind), 0)
        for position in range(len(program.kind)):
            at = FIELDS * position
            kind = program.kind[position]
            wants = program.wants[position] if kind & (READ | DIFFERS) == READ else NONE
            earlier = program.earlier[position]
            same = earlier != NONE and wants == program.leaves(earlier)
            need = NONE if same else program.own_write[position]
            if need == NONE and chains.first_need[position] < chains.first_need[position + 1]:
                need = chains.needs[chains.first_need[position]]
            self.table[at + WANTS] = wants
            self.table[at + GIVES] = program.gives[position] if kind & WRITE else NONE
            self.table[at + LOCATION] = program.location[position]
            self.table[at + EARLIER] = earlier
            self.table[at + EARLIER_CHAIN] = chains.chain[max(earlier, 0)]
            self.table[at + SAME] = same
            self.table[at + NEED] = need
            self.table[at + NEED_CHAIN] = chains.chain[max(need, 0)]

    def cost(self, at: int) -> int:
        count = self.chains.certain
        for chain in range(self.chains.count):
            self.cursor[chain] = self.machine.rows[at + chain]
        self.run += 1
        total = 0
        for turn in range(len(self.weights)):
            cost = moved = 0
            for chain in range(count):
                position = self.cursor[chain]
                if position + 1 < self.chains.start[chain + 1]:
                    cost += self._step(at, chain)
                    moved += self.cursor[chain] - position
            total += cost * self.weights[turn]
            if not moved:  # nor will any in the later rounds
                for later in range(turn + 1, len(self.weights)):
                    total += cost * self.weights[later]
                break
        return total // 26

    def _step(self, at: int, chain: int) -> int:
        fields = FIELDS * self.cursor[chain]
        wants = self.table[fields + WANTS]
        if self.cursor[self.table[fields + NEED_CHAIN]] <= self.table[fields + NEED]:
            return 0 if wants == NONE else STALL  # a write's wait is some read's stall already
        location = self.table[fields + LOCATION]
        stale = 0 if wants == NONE else self._staleness(at, chain, fields)
        if stale == NONE:
            return STALL
        self.cursor[chain] += 1
        gives = self.table[fields + GIVES]
        if gives != NONE:
            self.writes[location] = self.version[gives] = self._writes_to(location) + 1
            self.touched_in[location] = self.run
            alone = self.written_in[gives] != self.run or self.writer[gives] == chain
            self.writer[gives] = chain if alone else _SEVERAL
            self.written_in[gives] = self.run
        return min(self.stale * stale, STALL)

    def _staleness(self, at: int, chain: int, fields: int) -> int:
        """How many writes follow the latest that could serve the read; NONE if none could."""
        machine = self.machine
        wants = self.table[fields + WANTS]
        location = self.table[fields + LOCATION]
        pending = (
            machine.rows[at + self.table[fields + EARLIER_CHAIN]] <= self.table[fields + EARLIER]
        )
        if pending and self.table[fields + SAME]:
            return 0
        if self.written_in[wants] == self.run and self.writer[wants] != chain:
            return self.writes[location] - self.version[wants]
        if pending or machine.rows[at + machine.memory + location] != wants:
            return NONE
        return self._writes_to(location)

    def _writes_to(self, location: int) -> int:
        return self.writes[location] if self.touched_in[location] == self.run else 0
