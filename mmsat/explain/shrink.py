"""Shrinks an inconsistent trace to a piece that has nothing to spare."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator

from mmsat.backends import DEFAULT_BACKEND, find_backend
from mmsat.budget import Budget
from mmsat.buffers import Ints, to_list
from mmsat.errors import UndecidedError
from mmsat.evidence import Conflict
from mmsat.explain.piece import Piece, around, neighbours, whole
from mmsat.explain.shapes import Memo, shape_of
from mmsat.kinds import ACCESS
from mmsat.model.syntax import Model
from mmsat.trace import Trace

# Leaving events out can make a trace far harder, so one trial gets only this share of the time.
_TRIAL_SHARE = 0.25
_CHAIN_STEPS = 4
# Around a core longer than `_SHORT`, a region grows by `_REACH` events of each thread at a time.
_SHORT = 6
_REACH = 4
_WIDENINGS = 3
_REGION = 2000

_shrunk = Memo()


class Shrinker:
    """Keeps a change only if a backend refutes what is left.

    Attributes:
        certain: every trial so far was decided.
    """

    def __init__(self, model: Model, seconds: float) -> None:
        self.model = model
        self.backend = find_backend(DEFAULT_BACKEND)
        self.budget = Budget(seconds)
        self.trial_seconds = seconds * _TRIAL_SHARE
        self.certain = True

    def refute(self, trace: Trace) -> Conflict | None:
        try:
            self.budget.tick()
            seconds = min(self.budget.remaining() or 0, self.trial_seconds)
            answer = self.backend(trace, self.model, Budget(seconds))
        except (UndecidedError, MemoryError):
            self.certain = False
            return None
        return answer if isinstance(answer, Conflict) else None

    def has_time(self) -> bool:
        if self.budget.remaining():
            return True
        self.certain = False
        return False

    def shrink(self, trace: Trace, conflict: Conflict) -> Piece:
        if conflict.suspects is None:
            conflict = self.refute(trace) or conflict
        if conflict.suspects is not None:
            for guess in _guesses(trace, conflict.suspects()):
                if piece := self._minimize_if_refuted(guess):
                    return self._tighten(piece)
        self.certain = True
        return self._minimize(whole(trace))

    def _minimize_if_refuted(self, piece: Piece) -> Piece | None:
        part = piece.subtrace()
        shape = shape_of(part, self.model)
        if known := _shrunk.get(shape):
            kept, relaxed = ([piece.items[place] for place in places] for places in known)
            return Piece(piece.trace, kept, frozenset(relaxed))
        if not self.refute(part):
            return None
        self.certain = True
        core = self._minimize(piece)
        if self.certain and shape:
            place = piece.items.index
            _shrunk.put(shape, ([*map(place, core.items)], [*map(place, core.relaxed)]))
        return core

    def _tighten(self, core: Piece) -> Piece:
        """A long cycle often has a short one beside it, among fewer threads and locations."""
        trace, region = core.trace, core
        for _ in range(_WIDENINGS):
            if not self.certain or len(core.items) <= _SHORT or len(region.items) > _REGION:
                break
            nearby = neighbours(trace, region.events(), _REACH)
            region = around(trace, region.items + nearby, frozenset())
            if len(region.items) > _REGION:
                break
            fewer_threads = self._drop_groups(region, trace.thread)
            rival = self._minimize(self._drop_groups(fewer_threads, trace.location))
            if self.certain and len(rival.items) < len(core.items):
                core = rival
            self.certain = True
        return core

    def _drop_groups(self, piece: Piece, column: Ints) -> Piece:
        """Try to do without each thread, or each location; the least used first."""
        sizes = Counter(column[event] for event in piece.events())
        for group in sorted(sizes, key=sizes.__getitem__):
            if dropped := [event for event in piece.events() if column[event] == group]:
                piece = self._without(piece, dropped)
        return piece

    def _without(self, piece: Piece, dropped: list[int]) -> Piece:
        smaller = piece.without(dropped)
        return smaller if smaller.items and self.refute(smaller.subtrace()) else piece

    def _minimize(self, piece: Piece) -> Piece:
        """What is needed stays needed as others go, so one pass over single items is enough."""
        run = len(piece.items)
        while run > 1 and self.has_time():
            run = (min(run, len(piece.items)) + 1) // 2 if len(piece.items) > _SHORT else 1
            piece = self._drop_runs(piece, run)
        for event in piece.events():
            if piece.trace.kind[event] & ACCESS == ACCESS and event not in piece.relaxed:
                if not self.has_time():
                    break
                relaxed = piece.relaxing([event])
                piece = relaxed if self.refute(relaxed.subtrace()) else piece
        return piece

    def _drop_runs(self, piece: Piece, run: int) -> Piece:
        """Try to do without each `run` neighbouring items, last first."""
        end = len(piece.items)
        while end > 0 and self.has_time():
            dropped = piece.items[max(end - run, 0) : end]
            piece = self._without(piece, dropped)
            end = bisect_left(piece.items, dropped[0])
        return piece


def _guesses(trace: Trace, suspects: Iterable[int]) -> Iterator[Piece]:
    """Ever larger pieces: each follows the chains of read-modify-writes further back."""
    items = set(suspects)
    if trace.finals:
        touched = {trace.location[event] for event in items}
        finals = enumerate(trace.finals, trace.size)
        items.update(item for item, final in finals if final.location in touched or not touched)
    piece = around(trace, items, frozenset())
    yield piece
    for _ in range(_CHAIN_STEPS):
        if not piece.relaxed:
            return
        piece = around(trace, piece.items, frozenset())
        yield piece
    chained = {trace.location[event] for event in piece.relaxed}
    updates = [
        event
        for event, kind in enumerate(to_list(trace.kind))
        if kind & ACCESS == ACCESS and trace.location[event] in chained
    ]
    if updates:
        yield around(trace, piece.items + updates, frozenset())
