"""Judges choices under a model of views, by having the default backend decide them as a trace.

There a number stands for each value that is written, known or not. A read that has none yet is left
out, which is sound as views that allow a trace allow it without any of its reads.
"""

from typing import NamedTuple

from mmsat.backends import DEFAULT_BACKEND, find_backend
from mmsat.budget import Budget
from mmsat.buffers import longs
from mmsat.evidence import Witness
from mmsat.kinds import INITIAL, NONE, READ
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
    numbers: dict[int, int]  # by write; 0 stands for the initial value


class ViewJudge(Judge):
    def __init__(self, shared: _Shared, loaded: dict[int, int], finals: tuple[Final, ...]) -> None:
        self.shared = shared
        self.loaded = loaded
        self.finals = finals

    def reading(self, read: int, sources: list[int]) -> "ViewJudge":
        return ViewJudge(
            self.shared, {**self.loaded, read: self.shared.numbers[sources[0]]}, self.finals
        )

    def ending(self, location: int, write: int) -> "ViewJudge":
        final = Final(location, self.shared.numbers[write], 0)
        return ViewJudge(self.shared, self.loaded, (*self.finals, final))

    def objects(self) -> bool:
        return self._decide() is None

    def witness(self) -> Witness | None:
        open_reads = (choice for choice in self.shared.reads if choice.read not in self.loaded)
        if (choice := next(open_reads, None)) is None:
            return self._decide()
        for tried, (_, writes) in enumerate(choice.options):
            if tried == 1 and self.objects():
                break
            if witness := self.reading(choice.read, writes).witness():
                return witness
        return None

    def flaw(self, witness: Witness) -> str | None:
        skeleton, model, budget, _, _ = self.shared
        return find_flaw(skeleton.trace, model, witness, budget)

    def _decide(self) -> Witness | None:
        skeleton, model, budget, reads, numbers = self.shared
        budget.tick()
        whole, chosen = skeleton.trace, self.loaded
        unread = [choice.read for choice in reads if choice.read not in chosen]
        events = [e for e, kind in enumerate(whole.kind) if kind != READ or e in chosen]
        trace = parts.select(whole, events, unread, self.finals)
        trace.initial = longs(whole.location_count)
        loaded, stored = trace.loaded, trace.stored
        for place, event in enumerate(events):
            loaded[place], stored[place] = chosen.get(event, 0), numbers.get(event, 0)
        answer = find_backend(DEFAULT_BACKEND)(trace, model, budget)
        return answer if isinstance(answer, Witness) else None


def judge(skeleton: Skeleton, model: Model, budget: Budget) -> Judge:
    reads = [choice for choice in skeleton.choices.values() if choice.read != NONE]
    numbers = {INITIAL: 0}
    for location, writes in enumerate(skeleton.writes):
        known = {skeleton.written(location, INITIAL): 0}
        numbers |= {write: known.setdefault(skeleton.stored[write], len(known)) for write in writes}
    return ViewJudge(_Shared(skeleton, model, budget, reads, numbers), {}, ())
