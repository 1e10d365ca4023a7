"""A scene: a few lines that show a violation, where repeated values leave no short core.

A core keeps every possible source of its reads. A scene dismisses most of them in bulk: by real
time, by program order, or as a lock's. Failing that, it leaves out those that are far off, the
farther the better, and says so. It explains a verdict, and never gives one.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product, takewhile
from typing import NamedTuple

import numpy as np

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints, Longs
from mmsat.errors import ConsistentError
from mmsat.explain.core import is_short
from mmsat.explain.proof import Proof, Question, Split, Topic
from mmsat.explain.prover import prove
from mmsat.explain.scenes.locks import Section, locks_among
from mmsat.explain.scenes.places import Place, places
from mmsat.explain.scenes.sources import MAX_LEFT, Clock, Column, Dismissal, Ground, Sources, Writes
from mmsat.explain.scenes.stage import Cast, Stage
from mmsat.explain.shrink import Shrinker
from mmsat.explain.taken import Taken, as_taken
from mmsat.formats import parse
from mmsat.kinds import FENCE, INITIAL, NO_SOURCE, NONE, WRITE
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.trace.preparing import prepare

_REACHES = (4, 16, 64)  # events of a thread, on each side of the place
_SLACKS = (1, 4, 16, 64, 256)
_TRIAL_SHARE = 0.06  # most trials take a millisecond, and the others are seldom of use
_FEW_CASES = 4  # a proof that assumes anyway leaves out more sources until it has so few

# A model dismisses sources on some ground if it forbids these.
_BY_PROGRAM_ORDER = ("0: x := 1\n0: x := 2\n0: x == 1", "0: x == 1\n0: x := 1")
_BY_REAL_TIME = (
    "0: x := 1 @ 1:2\n1: x := 2 @ 3:4\n2: x == 1 @ 5:6",
    "0: x == 1 @ 1:2\n1: x := 1 @ 3:4",
)


_Failure = tuple[Stage, list[int]]
"""A stage, and leads that fail on it."""


class Scene(NamedTuple):
    """The first four attributes are as in a `Core`. Dismissals and sections are of the whole trace.

    Attributes:
        sections: those of a lock. If there are just two, the proof's cases are their two orders.
    """

    trace: Trace
    events: list[int]
    taken: Taken
    lines: list[int]
    proof: Proof | None
    dismissals: list[Dismissal]
    sections: list[Section]

    @property
    def assumes(self) -> bool:
        """Whether it leaves out a source only for being far off."""
        return any(each.ground is Ground.FAR for each in self.dismissals)


def find_scene(
    trace: Trace, model: Model, moments: Longs, suspects: set[int], seconds: float
) -> Scene | None:
    times = np.asarray(moments)
    prepared = prepare(trace, 0, False)  # without what transactions hide, and with known initials
    if prepared is None:
        return _Director(trace, model, seconds).search(times, suspects)
    origins = np.asarray(prepared.origins)
    suspects = {*np.flatnonzero(np.isin(origins, [*suspects])).tolist()}
    scene = _Director(prepared.trace, model, seconds).search(times[origins], suspects)
    return scene and _lifted(scene, prepared.origins)


def _lifted(scene: Scene, origins: Ints) -> Scene:
    def name(event: int) -> int:
        return NONE if event == NONE else origins[event]

    return scene._replace(
        events=[*map(name, scene.events)],
        taken=scene.taken._replace(events=[*map(name, scene.taken.events)]),
        dismissals=[d._replace(read=name(d.read), by=name(d.by)) for d in scene.dismissals],
        sections=[Section(*map(name, section)) for section in scene.sections],
    )


class _Director:
    def __init__(self, trace: Trace, model: Model, seconds: float) -> None:
        self.trace = trace
        self.model = model
        self.writes = Writes(trace)
        self.shrinker = Shrinker(model, seconds, _TRIAL_SHARE)

    def search(self, moments: Column, suspects: set[int]) -> Scene | None:
        for events in places(self.trace, moments, suspects):
            place = Place(self.writes, moments, events)
            for stage, leads in self._failures(place):
                if scene := self._narrowed(stage, leads, place):
                    return scene
                if not self.shrinker.has_time():
                    return None
        return None

    def _failures(self, place: Place) -> Iterator[_Failure]:
        """Those that assume least come first."""
        coherent, real = self._forbids(_BY_PROGRAM_ORDER), None
        if Step.RT in self.model.steps and self._forbids(_BY_REAL_TIME):
            real = Clock(np.asarray(self.trace.begin), np.asarray(self.trace.end), real=True)
        windows = [place.window(reach) for reach in _REACHES]
        locks = locks_among(self.writes, windows[-1])
        yield from self._failing(Sources(self.writes, real, coherent, place.times), locks, windows)
        # More slack only leaves more orders, which soon get hard to rule out.
        clocks = map(place.clock, _SLACKS)
        assuming = (Sources(self.writes, clock, False, place.times) for clock in clocks)
        found = (next(self._failing(sources, locks, windows[:2]), None) for sources in assuming)
        yield from filter(None, reversed([*takewhile(bool, found)]))

    def _failing(
        self, sources: Sources, locks: dict[int, dict[int, int]], windows: list[list[int]]
    ) -> Iterator[_Failure]:
        stages = [Stage(sources, locks)] * bool(locks) + [Stage(sources, {})]
        for window, stage in product(windows, stages):
            leads = [*filter(stage.can_lead, window)]
            if self._fails(stage, leads):
                yield stage, leads

    def _narrowed(self, stage: Stage, leads: list[int], place: Place) -> Scene | None:
        fences = [event for event in leads if self.trace.kind[event] == FENCE]
        leads = self._shrunk(stage, self._shortest_prefix(stage, leads))
        leads = self._with_fewer_reads(stage, leads, fences)
        casts = (stage.cast(leads, each) for each in range(MAX_LEFT, 0, -1))
        scene = None
        for cast in {len(c.events): c for c in casts if is_short(c.trace, _lines(c))}.values():
            scene = self._scene(stage, leads, cast)
            if not scene.assumes:
                break
            if place.near.isdisjoint(leads):
                return None  # the guess of times is what fails here
            if scene.proof and _cases(scene.proof) <= _FEW_CASES:
                break
        return scene

    def _scene(self, stage: Stage, leads: list[int], cast: Cast) -> Scene:
        sections, proof = stage.sections(leads), None
        with suppress(ConsistentError):
            proof = (
                self._in_turns(cast, sections) if len(sections) == 2 else self._prove(cast.trace)
            )
        taken = as_taken(self.model, *cast)
        return Scene(*cast, taken, _lines(cast), proof, stage.dismissals(leads, cast), sections)

    def _forbids(self, texts: tuple[str, ...]) -> bool:
        return all(self.shrinker.refute(parse(text)) for text in texts)

    def _fails(self, stage: Stage, leads: list[int]) -> bool:
        return bool(leads) and self.shrinker.refute(stage.cast(leads).trace) is not None

    def _shortest_prefix(self, stage: Stage, leads: list[int]) -> list[int]:
        length = bisect_left(range(len(leads)), True, key=lambda n: self._fails(stage, leads[:n]))
        return leads[:length]

    def _shrunk(self, stage: Stage, leads: list[int]) -> list[int]:
        """Tries to do without ever shorter runs, the earliest first."""
        run = len(leads)
        while run > 1:
            run, at = (min(run, len(leads)) + 1) // 2, 0
            while at < len(leads) and self.shrinker.has_time():
                fewer = leads[:at] + leads[at + run :]
                leads, at = (fewer, at) if self._fails(stage, fewer) else (leads, at + run)
        return leads

    def _with_fewer_reads(self, stage: Stage, leads: list[int], fences: list[int]) -> list[int]:
        """A read may only bring its sources in, or keep an order that a fence keeps too."""
        for read, (sources, _) in stage.reads(leads).items():
            writes = [e for e in sources if e >= 0 and self.trace.kind[e] == WRITE]
            others = [*dict.fromkeys(e for e in fences + leads + writes if e != read)]
            if read in leads and self._fails(stage, others):
                leads = self._shrunk(stage, others)
        return leads

    def _prove(self, part: Trace) -> Proof | None:
        return prove(
            as_taken(self.model, part).trace, self.model, Budget(self.shrinker.seconds / 4)
        )

    def _in_turns(self, cast: Cast, sections: list[Section]) -> Proof | None:
        """A case for each of two sections that can have come first, as it has a release."""
        part, place = cast.trace, cast.events.index
        taken = as_taken(self.model, *cast).events
        if len({part.location[place(acquire)] for acquire, _ in sections}) > 1:
            return self._prove(part)
        pins, cases = part.pin, []
        for first, second in permutations(sections):
            if first.release != NONE:
                part.pin = buffers.copy(pins) if len(pins) else buffers.ints(part.size, NO_SOURCE)
                part.pin[place(first.acquire)] = INITIAL
                part.pin[place(second.acquire)] = place(first.release)
                cases.append((taken.index(first.acquire), self._prove(part)))
        part.pin = pins
        one, other = (taken.index(acquire) for acquire, _ in sections)
        proved = tuple((answer, proof) for answer, proof in cases if proof)
        return (
            Split(Question(Topic.TURN, one, other), proved) if len(proved) == len(cases) else None
        )


def _cases(proof: Proof) -> int:
    return sum(_cases(case) for _, case in proof.cases) if isinstance(proof, Split) else 1


def _lines(cast: Cast) -> list[int]:
    return sorted({*buffers.to_list(cast.trace.line), *cast.trace.pin_lines.values()})
