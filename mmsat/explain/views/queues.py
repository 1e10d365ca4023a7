"""What first-in first-out queues force on the order of waits and notifies, and leave open."""

from collections.abc import Iterator
from itertools import combinations

from mmsat.evidence import Reason
from mmsat.explain.case import Case, Open
from mmsat.explain.counts import UNSIGNED
from mmsat.explain.facts import Facts
from mmsat.explain.proof import Question, Topic, ViewId
from mmsat.explain.views.case import Inference, Pair, ViewCase
from mmsat.kinds import BLOCKED, NOTIFY, WOKEN
from mmsat.relations.dense.masks import bits


def queue_inferences(case: ViewCase) -> Iterator[Inference]:
    """Waits are defined only for a model with one view, so that is the view."""
    if not case.facts.trace.waits:
        return
    facts, view = case.facts, next(iter(case.members))
    wakers = _wakers(case)
    for wait in bits(facts.having(BLOCKED)):
        for notify in _emptying(facts, wait):
            yield Inference(Pair(view, notify, wait), Reason.MISSED)
        for woken in _beside(facts, wait, WOKEN):
            yield Inference(Pair(view, woken, wait), Reason.QUEUED_FIRST)
    for wait, waker in wakers.items():
        asked = (Question(Topic.WAKER, wait),)
        yield Inference(Pair(view, wait, waker), Reason.WOKEN, asked=asked)
        for later in bits(facts.later(wait) & case.happened):
            yield Inference(Pair(view, waker, later), Reason.RESUMED, wait, asked=asked)
        found = (*_around_empty_queues(facts, view, wait, waker), *_in_turn(case, view, wait))
        for each in found:
            if each.premise and case.holds(*each.premise):
                yield each._replace(asked=each.asked + asked)


def _around_empty_queues(facts: Facts, view: ViewId, wait: int, waker: int) -> Iterator[Inference]:
    for notify in _emptying(facts, wait):
        if notify != waker:
            yield Inference(Pair(view, waker, notify), Reason.LEFT, wait, Pair(view, wait, notify))
            yield Inference(
                Pair(view, notify, wait), Reason.MISSED, waker, Pair(view, notify, waker)
            )


def _in_turn(case: ViewCase, view: ViewId, wait: int) -> Iterator[Inference]:
    wakers = _wakers(case)
    for other in _beside(case.facts, wait, WOKEN):
        if wakers.get(other, wakers[wait]) != wakers[wait]:
            waits, notifies = Pair(view, wait, other), Pair(view, wakers[wait], wakers[other])
            asked = (Question(Topic.WAKER, other),)
            yield Inference(notifies, Reason.WOKEN_FIRST, premise=waits, asked=asked)
            yield Inference(waits, Reason.QUEUED_FIRST, premise=notifies, asked=asked)


def open_wakers(case: Case) -> Iterator[Open]:
    """The woken waits that have no notify yet, each with those that have a wake-up to spare."""
    facts, wakers = case.facts, _wakers(case)
    used = list(wakers.values())
    for wait in bits(facts.having(WOKEN)):
        if wait not in wakers:
            notifies = _beside(facts, wait, NOTIFY)
            spare = [n for n in notifies if used.count(n) < facts.loaded[n] & UNSIGNED]
            yield Question(Topic.WAKER, wait), spare


def queue_rivals(facts: Facts) -> Iterator[tuple[int, int]]:
    """The pairs whose order decides whom a notify wakes."""
    woken = list(bits(facts.having(WOKEN)))
    for wait, other in combinations(woken, 2):
        if facts.location[wait] == facts.location[other]:
            yield wait, other
    for wait in woken:
        yield from ((wait, notify) for notify in _emptying(facts, wait))


def _wakers(case: Case) -> dict[int, int]:
    answers = case.answers.items()
    return {asked.subject: answer for asked, answer in answers if asked.topic is Topic.WAKER}


def _beside(facts: Facts, wait: int, kind: int) -> list[int]:
    here = bits(facts.at_location[facts.location[wait]])
    return [event for event in here if facts.kind[event] & kind]


def _emptying(facts: Facts, wait: int) -> list[int]:
    """The notifies there that woke fewer threads than they might have."""
    return [n for n in _beside(facts, wait, NOTIFY) if facts.loaded[n] != facts.stored[n]]
