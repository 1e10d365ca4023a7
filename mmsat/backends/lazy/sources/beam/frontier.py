"""All the states that one number of moves can reach, or the most promising of them."""

from mmsat import buffers
from mmsat.backends.lazy.sources.beam.checkpoints import Checkpoint, Route, moves_of
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.backends.lazy.sources.beam.ranking import Ranking
from mmsat.backends.lazy.sources.beam.rows import Rows
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.budget import Budget
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE

_MAX_WIDTH = 1 << 16
_WORTH_KEEPING_WHOLE = 64  # so few states cost less to follow than to rank

# What a row holds after its state.
STEP = 0  # the entry of `steps` for the move before the last
MOVE = 1  # the last move, or NONE
SAME_BUCKET = 2  # the next row in its bucket; _DROPPED if it is not to go on
SWITCHES = 3  # how often the moves so far went from one thread to another
THREAD = 4  # of the last move
EXTRA = 5
_DROPPED = -2

# Work is counted in integers touched.
_RANKING_WORK = 48  # for each chain of a state
_MOVE_WORK = 12
_TICK_WORK = 1 << 20
_TURN_WORK = 1 << 17
_FEWEST_LEVELS = 16  # in a turn
_MOST_LEVELS = 1 << 10


class Frontier:
    """The first `count` rows are the frontier, and the rows up to `end` are the next level.

    A level places one certain event that is not free. Optional events stay within a level, where
    a state makes way for an equal one that has used up only some of the same optional events.

    Attributes:
        whole: whether no state was ever cut. Only then does an empty frontier prove anything, and
            until then only the machine's own rules apply.
        reached: by position, the `clock` when a state first came to it, if since `restored`.
    """

    def __init__(self, machine: Machine, heuristic: Heuristic, budget: Budget) -> None:
        self.machine = machine
        self.chains = self.machine.chains
        self.budget = budget
        self.rows = Rows(machine, EXTRA)
        self.stride = self.rows.stride
        self.ranking: Ranking | None = None
        self.max_width = min(self.rows.most // (self.chains.certain + 2) + 1, _MAX_WIDTH)
        self.buckets = buffers.ints(16, 0)
        self.steps = Stack(0)  # pairs: the step before, or ~index of a route; and a move
        self.routes: list[Route] = [()]
        self.level = self.count = self.work = self.ticked = 0
        self.whole = True
        self.found = NONE
        self.heuristic = heuristic
        self.reached = buffers.ints(len(self.chains.event), 0)
        self.clock = self.restored = self.sight = self.patience = 0
        self._begin_level()
        self.machine.start(0)
        self._label(0, ~0, NONE)
        self._admit(0)
        self._end_level(self.max_width)

    def advance(self, width: int, sight: int, patience: int) -> None:
        """Go on for a while, or until a state is `found` or none is left."""
        self.sight, self.patience = sight, patience
        enough = self.work + _TURN_WORK
        for levels in range(_MOST_LEVELS):
            if not self.count or self.found != NONE:
                return
            if self.work > enough and levels >= _FEWEST_LEVELS:
                return
            self._begin_level()
            for row in range(self.count):
                self._expand(row, 0, self.chains.certain)
            self._end_level(width)
            self.level += 1

    def done(self) -> float:
        """The share of the view that one of the latest states has placed."""
        return self._placed(0) / float(len(self.chains.event) + 1)

    def _placed(self, row: int) -> int:
        placed = 0
        for chain in range(self.chains.certain):
            placed += self.machine.rows[row * self.stride + chain] - self.chains.start[chain]
        return placed

    def farthest(self) -> int:
        """Once no state is left: the row, of the last that were, with the most events placed."""
        return max(range(self.parents), key=self._placed)

    def moves(self, row: int) -> Ints:
        """The moves that lead to a row."""
        return moves_of(self._route(row))

    def heads(self, row: int) -> list[int]:
        """The next event of each chain that has one."""
        at = row * self.stride
        positions = buffers.to_list(self.machine.rows[at : at + self.chains.certain])
        events = [self.chains.event[position] for position in positions]
        return [event for event in events if event != NONE]

    def save(self) -> Checkpoint:
        self.routes = [self._route(row) for row in range(self.count)]
        self.steps.size = 0
        for row in range(self.count):
            self._label(row, ~row, NONE)
        return Checkpoint(self.level, self.whole, self.rows.save(self.count), self.routes)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.level, self.whole, rows, self.routes = checkpoint
        self.count, self.restored = len(self.routes), self.clock
        if self.ranking is not None:
            self.ranking.vary()
        self.steps.size = 0
        self.rows.restore(rows)

    def _route(self, row: int) -> Route:
        step = self._note_step(row)
        moves = []
        while step >= 0:
            moves.append(self.steps.items[step + 1])
            step = self.steps.items[step]
        moves.reverse()
        return (self.routes[~step], moves)

    def _extra(self, row: int) -> int:
        return row * self.stride + self.machine.size

    def _label(self, row: int, step: int, move: int) -> None:
        self.machine.rows[self._extra(row) + STEP] = step
        self.machine.rows[self._extra(row) + MOVE] = move

    def _note_step(self, row: int) -> int:
        """The entry of `steps` for the row's last move. Most rows are cut before they need one."""
        extra = self._extra(row)
        if self.machine.rows[extra + MOVE] != NONE:
            step = self.steps.push(self.machine.rows[extra + STEP])
            self.steps.push(self.machine.rows[extra + MOVE])
            self._label(row, step, NONE)
        return self.machine.rows[extra + STEP]

    def _begin_level(self) -> None:
        self.end = self.parents = self.count
        self.clock += 1
        self.bucket_count = (self.count + 1) * self.chains.count + 1
        if self.bucket_count > len(self.buckets):
            self.buckets = buffers.ints(2 * self.bucket_count, 0)
        for bucket in range(self.bucket_count):
            self.buckets[bucket] = NONE

    def _end_level(self, width: int) -> None:
        if self.chains.count > self.chains.certain:
            row = self.count
            while row < self.end and self.found == NONE:
                if not self._is_dropped(row):
                    self._expand(row, self.chains.certain, self.chains.count)
                row += 1
        if self.found == NONE:
            self._keep(width)

    def _expand(self, row: int, first_chain: int, end_chain: int) -> None:
        machine = self.machine
        for chain in range(first_chain, end_chain):
            position = machine.rows[row * self.stride + chain]
            if not self._is_worth_trying(row * self.stride, position):
                continue
            if not self.rows.make_room(self.end):
                self.whole = False
                break
            step = self._note_step(row)
            self.work += self.rows.copy(row, self.end) + _MOVE_WORK * self.chains.certain
            if machine.move(self.end * self.stride, position):
                self._label(self.end, step, position)
                extra = self._extra(self.end)
                thread = machine.trace.thread[self.chains.event[position]]
                machine.rows[extra + SWITCHES] += machine.rows[extra + THREAD] != thread
                machine.rows[extra + THREAD] = thread
                if self.whole or (self._go_on(self.end) and not self._starves(self.end)):
                    self._admit(self.end)
        self._spend(end_chain - first_chain)

    def _is_worth_trying(self, at: int, position: int) -> bool:
        machine = self.machine
        return machine.can_move(at, position) and (self.whole or not machine.can_wait(at, position))

    def _go_on(self, row: int) -> bool:
        """Make the uncontested moves, or their interleavings would fill the beam."""
        machine, at = self.machine, row * self.stride
        chain = idle = 0
        while self.sight and idle < self.chains.certain:
            position = machine.rows[at + chain]
            is_ready = self._is_worth_trying(at, position)
            if is_ready and machine.is_uncontested(at, position, self.sight):
                self._label(row, self._note_step(row), position)
                self.work += self.sight * self.chains.certain
                if not machine.move(at, position):
                    return False
                idle = 0
            else:
                idle += 1
                chain = chain + 1 if chain + 1 < self.chains.certain else 0
        return True

    def _starves(self, row: int) -> bool:
        """Whether a chain has stood still too long. The others might go far before they miss it."""
        for chain in range(self.chains.certain if self.patience else 0):
            head = self.machine.rows[row * self.stride + chain]
            if self.reached[head] <= self.restored:
                self.reached[head] = self.clock
            elif (
                self.machine.program.kind[head] and self.clock - self.reached[head] > self.patience
            ):
                return True
        return False

    def _admit(self, row: int) -> None:
        """Make the row just past `end` a state of the next level, unless one is as good."""
        machine = self.machine
        bucket = self.rows.bucket(row, self.bucket_count)
        other = self.buckets[bucket]
        while other != NONE:
            if self.rows.covers(other, row):
                self._keep_the_steadier(row, other)
                return
            other = machine.rows[self._extra(other) + SAME_BUCKET]
        machine.rows[self._extra(row) + SAME_BUCKET] = self.buckets[bucket]
        self.buckets[bucket] = row
        self.end += 1
        if self.chains.count > self.chains.certain:
            self._drop_covered(row)
        if machine.has_run_out(row * self.stride) and machine.may_end(row * self.stride):
            self.found = row

    def _keep_the_steadier(self, row: int, other: int) -> None:
        """Of two routes to one state, `other` takes the one with fewer switches."""
        machine = self.machine
        extra, other_extra = self._extra(row), self._extra(other)
        steadier = machine.rows[extra + SWITCHES] < machine.rows[other_extra + SWITCHES]
        if steadier and self.rows.covers(row, other):
            machine.rows[extra + SAME_BUCKET] = machine.rows[other_extra + SAME_BUCKET]
            self.rows.copy(row, other)

    def _drop_covered(self, row: int) -> None:
        link = self._extra(row) + SAME_BUCKET
        while self.machine.rows[link] != NONE:
            other = self.machine.rows[link]
            self.work += 1
            if self.rows.covers(row, other):
                self.machine.rows[link] = self.machine.rows[self._extra(other) + SAME_BUCKET]
                self.machine.rows[self._extra(other) + SAME_BUCKET] = _DROPPED
            else:
                link = self._extra(other) + SAME_BUCKET

    def _keep(self, width: int) -> None:
        """Make the next level the frontier, cut down to `width` states."""
        first = self.count
        if self.end - first > (max(width, _WORTH_KEEPING_WHOLE) if self.whole else width):
            self._cut(width)
        self.count = 0
        for row in range(first, self.end):
            if not self._is_dropped(row):
                self.rows.copy(row, self.count)
                self.count += 1
        self.rows.keep_only(self.count)

    def _cut(self, width: int) -> None:
        if self.ranking is None:
            self.ranking = Ranking(self.machine, self.heuristic)
        ranking = self.ranking
        ranking.clear()
        for row in range(self.count, self.end):
            if not self._is_dropped(row):
                ranking.enter(row * self.stride, self.machine.rows[self._extra(row) + SWITCHES])
                self._spend(_RANKING_WORK * self.chains.certain)
        if ranking.states.size > width:
            self.whole = False
            ranking.order()
            for index in range(width, ranking.states.size):
                extra = ranking.states.items[index] + self.machine.size
                self.machine.rows[extra + SAME_BUCKET] = _DROPPED

    def _is_dropped(self, row: int) -> bool:
        return self.machine.rows[self._extra(row) + SAME_BUCKET] == _DROPPED

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > self.ticked + _TICK_WORK:
            self.ticked = self.work
            self.budget.tick()
