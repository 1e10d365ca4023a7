"""Judges choices under a model of views, by having the default backend decide them as a trace.

Each write stores its own number there, so values say what the sources are. A read without a source
is left out, which is sound as views that allow a trace allow it without any of its reads.
"""

from typing import NamedTuple

from mmsat.backends import DEFAULT_BACKEND, find_backend
from mmsat.budget import Budget
from mmsat.buffers import longs
from mmsat.evidence import Witness
from mmsat.kinds import NONE, READ
from mmsat.litmus.search.judge import Judge
from mmsat.litmus.skeleton import Choice, Skeleton
from mmsat.model.syntax import Model
from mmsat.trace import parts
from mmsat.trace.columns import Final
from mmsat.verify import find_flaw


class _Shared(NamedTuple):
    """What all the judges of one skeleton have in common."""

    skeleton: Skeleton
    model: Model
    budget: Budget
    reads: list[Choice]


class ViewJudge(Judge):
    def __init__(self, shared: _Shared, sources: dict[int, int], finals: tuple[Final, ...]) -> None:
        self.shared = shared
        self.sources = sources
        self.finals = finals

    def reading(self, read: int, source: int) -> "ViewJudge":
        return ViewJudge(self.shared, {**self.sources, read: source}, self.finals)

    def ending(self, location: int, write: int) -> "ViewJudge":
        return ViewJudge(self.shared, self.sources, (*self.finals, Final(location, write + 1, 0)))

    def objects(self) -> bool:
        return self._decide() is None

    def witness(self) -> Witness | None:
        open_reads = (choice for choice in self.shared.reads if choice.read not in self.sources)
        if (choice := next(open_reads, None)) is None:
            return self._decide()
        for tried, write in enumerate(choice.writes):
            if tried == 1 and self.objects():
                break
            if witness := self.reading(choice.read, write).witness():
                return witness
        return None

    def flaw(self, witness: Witness) -> str | None:
        skeleton, model, budget, _ = self.shared
        return find_flaw(skeleton.trace, model, witness, budget)

    def _decide(self) -> Witness | None:
        skeleton, model, budget, reads = self.shared
        budget.tick()
        whole, sources = skeleton.trace, self.sources
        unread = [choice.read for choice in reads if choice.read not in sources]
        events = [e for e in range(whole.size) if whole.kind[e] != READ or e in sources]
        trace = parts.select(whole, events, unread, self.finals)
        trace.initial = longs(whole.location_count)
        loaded, stored = trace.loaded, trace.stored
        for place, event in enumerate(events):
            loaded[place], stored[place] = sources.get(event, NONE) + 1, event + 1
        answer = find_backend(DEFAULT_BACKEND)(trace, model, budget)
        return answer if isinstance(answer, Witness) else None


def judge(skeleton: Skeleton, model: Model, budget: Budget) -> Judge:
    reads = [choice for choice in skeleton.choices.values() if choice.read != NONE]
    return ViewJudge(_Shared(skeleton, model, budget, reads), {}, ())
