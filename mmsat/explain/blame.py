"""The few lines that show a trace's first violation: a short core, or else a scene."""

from time import monotonic
from typing import TYPE_CHECKING

from mmsat.buffers import Ints, ints_of
from mmsat.evidence import Conflict, lifted
from mmsat.explain.core import Core, find_core, is_short, suspects_of
from mmsat.explain.moments import before, earliest, is_grouped, moments_of
from mmsat.explain.piece import Piece, around
from mmsat.explain.shrink import Shrinker
from mmsat.kinds import ACCESS, NO_END, READ, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.trace import Trace

if TYPE_CHECKING:
    from mmsat.explain.scenes import Scene

_STRIDES = 8
_GLANCE = 4  # lines
_REPEATS = 12  # writes; with more, the piece around the suspects is unlikely to get short


class Blamer:
    """Works for up to `seconds` in all."""

    def __init__(self, trace: Trace, model: Model, seconds: float) -> None:
        self.trace = trace
        self.model = model
        self.deadline = monotonic() + seconds
        self.moments = moments_of(trace)

    def seconds_left(self) -> float:
        return max(self.deadline - monotonic(), 0)

    def first(self, conflict: Conflict) -> "Core | Scene":
        """Mostly the first prefix holds. If not, violations are likely many, so try a short one."""
        best = latest = self._show(conflict)
        sound_until = earliest(self.moments)
        while earlier := self._refute_before(end := self._end_of(latest)):
            soon = sound_until + (end - sound_until) // _STRIDES
            if far_earlier := self._refute_before(soon):
                earlier = far_earlier
            else:
                sound_until = soon
            latest = self._show(earlier)
            if self._end_of(latest) >= end:
                break
            if is_short(latest.trace, latest.lines) or len(latest.lines) < len(best.lines):
                best = latest
        return best

    def _show(self, conflict: Conflict) -> "Core | Scene":
        trace, model = self.trace, self.model
        suspects = suspects_of(trace, conflict, Shrinker(model, self.seconds_left()))
        repeats = len(suspects) < trace.size and around(trace, suspects).repeats_more_than(_REPEATS)
        if repeats and (scene := self._scene(suspects)):
            return scene
        core = find_core(trace, model, suspects, self.seconds_left())
        if not is_short(core.trace, core.lines):
            return (not repeats and self._scene(suspects)) or core
        # A core has the sources of all the bytes of an access, and a scene of those that matter.
        has_idle_bytes = core.trace.layout is not None and len(core.lines) > _GLANCE
        if (has_idle_bytes or _may_have_a_lock(core.trace)) and (
            scene := self._scene({*core.events})
        ):
            is_shorter = has_idle_bytes and len(scene.lines) < len(core.lines)
            is_plainer = is_shorter or len(scene.sections) == 2
            return scene if is_plainer and scene.proof and not scene.assumes else core
        return core

    def _scene(self, suspects: set[int]) -> "Scene | None":
        from mmsat.explain.scenes import find_scene

        return find_scene(self.trace, self.model, self.moments, suspects, self.seconds_left() / 2)

    def _end_of(self, found: "Core | Scene") -> int:
        """The moment of its last event, not counting those that a prefix takes in as sources."""
        part = found.trace
        if part.finals:
            return NO_END
        events = range(part.size)
        seen = {(part.location[e], part.loaded[e]) for e in events if part.kind[e] & READ}
        moments = (
            self.moments[found.events[e]]
            for e in events
            if part.kind[e] & ACCESS != WRITE or (part.location[e], part.stored[e]) not in seen
        )
        return max(moments, default=NO_END)

    def _refute_before(self, limit: int) -> Conflict | None:
        prefix = self._prefix(limit) if self.seconds_left() else None
        if prefix is None:
            return None
        part, events = prefix
        conflict = Shrinker(self.model, self.seconds_left()).refute(part)
        return lifted(conflict, events) if conflict and conflict.suspects else None

    def _prefix(self, limit: int) -> tuple[Trace, Ints] | None:
        """The events before `limit` with their sources, unless that is not worth a check."""
        trace, events = self.trace, before(self.moments, limit)
        piece = around(trace, events)
        if Step.RT in self.model.steps:
            piece = _without_latecomers(piece, limit)
        elif is_grouped(trace) and _adds_many_repeats(piece, len(events)):
            return None  # far harder than the trace, whose search went from the front anyway
        return (piece.subtrace(), ints_of(piece.items)) if events else None


def _adds_many_repeats(piece: Piece, events: int) -> bool:
    return len(piece.items) > events + _REPEATS and piece.repeats_more_than(_REPEATS)


def _without_latecomers(piece: Piece, limit: int) -> Piece:
    """A write that began at `limit` or later is too late for every read that ended before."""
    trace = piece.trace
    kept = [e for e in piece.items if trace.begin[e] < limit or not trace.kind[e] & WRITE]
    return Piece(trace, kept, piece.relaxed.intersection(kept))


def _may_have_a_lock(part: Trace) -> bool:
    """Whether two updates take one value away, and something gives it back."""
    events = range(part.size)
    taken = [(part.location[e], part.loaded[e]) for e in events if part.kind[e] & ACCESS == ACCESS]
    given = ((part.location[e], part.stored[e]) for e in events if part.kind[e] & WRITE)
    return any(taken.count(value) > 1 for value in given)
