"""Shrinks an inconsistent piece of a trace, keeping a change only if a backend refutes the rest."""

from bisect import bisect_left
from collections import Counter
from time import monotonic

from mmsat.backends import DEFAULT_BACKEND, find_backend
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict, lifted
from mmsat.explain.piece import Piece, around, neighbours
from mmsat.explain.shapes import Memo, shape_of
from mmsat.explain.taken import as_taken
from mmsat.kinds import ACCESS
from mmsat.model.syntax import Model
from mmsat.trace import Trace

# Leaving events out can make a trace far harder, so one trial gets only this share of the time.
_TRIAL_SHARE = 0.25
# Where values repeat, no small core may exist. So a long piece with many repeats has to halve
# within this share of the time, and as much again for each million items.
_PATIENCE_SHARE = 0.05
_LONG = 200
_REPEATS = 50
# Around a core that is not short, a region grows by `_REACH` events of each thread at a time.
_SHORTEST, _SHORT = 4, 6
_REACH = 4
_WIDENINGS = 3
_REGION = 2000

_shrunk = Memo()


class Shrinker:
    """Works for up to `seconds`. `certain` says that nothing was kept for want of time."""

    def __init__(self, model: Model, seconds: float, trial_share: float = _TRIAL_SHARE) -> None:
        self.model = model
        self.backend = find_backend(DEFAULT_BACKEND)
        self.seconds = seconds
        self.trial_share = trial_share
        self.deadline = self.last_deadline = monotonic() + seconds
        self.length = 0  # of the piece that `deadline` was set for
        self.certain = True

    def has_time(self) -> bool:
        in_time = monotonic() < self.deadline
        self.certain &= in_time
        return in_time

    def trial(self) -> Budget:
        return Budget(min(self.deadline - monotonic(), self.seconds * self.trial_share))

    def refute(self, trace: Trace) -> Conflict | None:
        if not self.has_time():
            return None
        taken = as_taken(self.model, trace)
        try:
            answer = self.backend(taken.trace, self.model, self.trial())
        except (UndecidedError, MemoryError):
            self.certain = False
            return None
        if not isinstance(answer, Conflict):
            return None
        return answer if taken.trace is trace else lifted(answer, taken.events)

    def will_do(self, piece: Piece) -> bool:
        return self.refute(piece.subtrace()) is not None

    def minimize_if_refuted(self, piece: Piece) -> Piece | None:
        part = piece.subtrace()
        shape = shape_of(part, self.model)
        if known := _shrunk.get(shape):
            kept, relaxed = ([piece.items[place] for place in places] for places in known)
            return Piece(piece.trace, kept, piece.relaxed.intersection(kept).union(relaxed))
        self._pace(piece)
        if not self.refute(part):
            return None
        core = self.minimize(piece)
        if self.certain and shape:
            place = piece.items.index
            newly_relaxed = core.relaxed - piece.relaxed  # to the shape, the others are writes
            _shrunk.put(shape, ([*map(place, core.items)], [*map(place, newly_relaxed)]))
        return core

    def minimize(self, piece: Piece) -> Piece:
        """Under views, what is needed stays needed as others go, so one pass is enough."""
        smaller = self._reduce(piece)
        while self.model.axioms and self.has_time() and _size(smaller) != _size(piece):
            piece, smaller = smaller, self._reduce(smaller)
        return smaller

    def tighten(self, core: Piece) -> Piece:
        """A long cycle often has a short one beside it, among fewer threads and locations."""
        trace, region = core.trace, core
        good_enough = _SHORTEST if trace.size > _LONG else _SHORT  # a batch can't afford as much
        for _ in range(_WIDENINGS):
            if not (self.certain and good_enough < len(core.items) <= _LONG):
                break
            region = around(trace, region.items + neighbours(trace, region.events(), _REACH))
            if len(region.items) > _REGION:
                break
            scout = Shrinker(self.model, min(self.deadline - monotonic(), self.seconds / 20))
            fewer_threads = scout._drop_groups(region, trace.thread)
            rival = scout.minimize(scout._drop_groups(fewer_threads, trace.location))
            if not scout.certain:
                break
            core = rival if len(rival.items) < len(core.items) else core
        return core

    def _reduce(self, piece: Piece) -> Piece:
        self._pace(piece)
        run = len(piece.items)
        while run > 1 and self.has_time():
            run = (min(run, len(piece.items)) + 1) // 2 if len(piece.items) > _SHORT else 1
            self.certain = True
            piece = self._drop_runs(piece, run)
        for event in piece.events() if self.has_time() else ():
            if piece.trace.kind[event] & ACCESS == ACCESS and event not in piece.relaxed:
                if not self.has_time():
                    break
                relaxed = piece.relaxing([event])
                piece = relaxed if self.will_do(relaxed) else piece
        return piece

    def _pace(self, piece: Piece) -> None:
        length = len(piece.items)
        if length > _LONG and self.length // 2 < length <= self.length:
            return
        self.deadline, self.length = self.last_deadline, length
        if length > _LONG and piece.repeats_more_than(_REPEATS):
            patience = self.seconds * _PATIENCE_SHARE * (1 + length / 1e6)
            self.deadline = min(monotonic() + patience, self.last_deadline)

    def _drop_groups(self, piece: Piece, column: Ints) -> Piece:
        """Try to do without each thread, or each location; the least used first."""
        sizes = Counter(column[event] for event in piece.events())
        for group in sorted(sizes, key=sizes.__getitem__):
            dropped = [event for event in piece.events() if column[event] == group]
            if dropped and self.has_time():
                piece = self._without(piece, dropped)
        return piece

    def _drop_runs(self, piece: Piece, run: int) -> Piece:
        """Try to do without each `run` neighbouring items, last first."""
        end = len(piece.items)
        while end > 0 and self.has_time():
            dropped = piece.items[max(end - run, 0) : end]
            piece = self._without(piece, dropped)
            end = bisect_left(piece.items, dropped[0])
        return piece

    def _without(self, piece: Piece, dropped: list[int]) -> Piece:
        smaller = piece.without(dropped)
        if not (smaller.items and self.will_do(smaller)):
            return piece
        self._pace(smaller)
        return smaller


def _size(piece: Piece) -> tuple[int, int]:
    return len(piece.items), len(piece.relaxed)
