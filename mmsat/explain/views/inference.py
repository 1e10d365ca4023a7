"""The orderings that sources, final values and agreement force, beyond a model's own rules."""

from collections.abc import Iterator
from itertools import combinations

from mmsat.evidence import Reason
from mmsat.explain.case import Open
from mmsat.explain.proof import NOBODY, Question, Topic, ViewId
from mmsat.explain.views.case import Inference, Pair, ViewCase
from mmsat.explain.views.queues import queue_inferences, queue_rivals
from mmsat.kinds import INITIAL, WRITE
from mmsat.relations.dense.masks import bits


def is_refuted(case: ViewCase) -> bool:
    """Infer in rounds until there is a cycle, or nothing new. Early rounds make short proofs."""
    case.apply_rules()
    if any(case.cycles()):
        return True
    case.learn(_new(case, _outright(case)))
    while not case.closing and (found := _new(case, _dependent(case))):
        case.learn(found)
    return bool(case.closing)


def open_orders(case: ViewCase) -> Iterator[Open]:
    facts = case.facts
    sources = set(case.sources.values())
    rivals = [
        (one, other)
        for one, other in combinations(bits(facts.writes & case.happened), 2)
        if facts.location[one] == facts.location[other]
        and (case.model.agreeing or one in sources or other in sources)
    ]
    for one, other in (*rivals, *queue_rivals(facts)):
        for view, members in case.members.items():
            ordered = case.holds(view, one, other) or case.holds(view, other, one)
            if members >> one & 1 and not ordered:
                yield Question(Topic.FIRST, one, other, view), [one, other]
                if case.model.agreeing:
                    break


def _new(case: ViewCase, inferences: Iterator[Inference]) -> list[Inference]:
    return [each for each in inferences if not case.holds(*each.pair)]


def _outright(case: ViewCase) -> Iterator[Inference]:
    for question, answer in case.answers.items():
        if question.topic is Topic.SOURCE:
            for view, members in case.members.items():
                if members >> question.subject & 1:
                    yield from _of_source(case, view, question, answer)
        elif question.topic is Topic.LAST and question.view:
            location = case.facts.trace.finals[question.subject].location
            writes = case.facts.writes & case.facts.at_location[location] & case.happened
            for write in bits(writes & ~case.facts.bit(answer)):
                pair = Pair(question.view, write, answer)
                yield Inference(pair, Reason.FINAL, question.subject, asked=(question,))
        elif question.topic is Topic.FIRST and question.view:
            second = question.other if answer == question.subject else question.subject
            yield Inference(Pair(question.view, answer, second), Reason.ASSUMED, asked=(question,))
    yield from (each for each in queue_inferences(case) if not each.premise)


def _of_source(
    case: ViewCase, view: ViewId, question: Question, source: int
) -> Iterator[Inference]:
    facts, read, asked = case.facts, question.subject, (question,)
    own = facts.own_write(read) if case.model.families[view.family].forwarding else NOBODY
    if source != own or facts.kind[read] & WRITE:
        yield Inference(Pair(view, source, read), Reason.SOURCE, asked=asked)
        if own not in (NOBODY, source):
            yield Inference(Pair(view, own, read), Reason.UNFORWARDED, asked=asked)
    if source == INITIAL:
        for write in bits(facts.writes_beside(read) & case.happened):
            yield Inference(Pair(view, read, write), Reason.OVERWRITTEN, INITIAL, asked=asked)


def _dependent(case: ViewCase) -> Iterator[Inference]:
    for view in case.members:
        for read, source in case.sources.items():
            if source != INITIAL and case.members[view] >> read & 1:
                yield from _nothing_between(case, view, source, read)
    if case.model.agreeing:
        yield from _agreement(case)
    yield from queue_inferences(case)


def _nothing_between(case: ViewCase, view: ViewId, source: int, read: int) -> Iterator[Inference]:
    order, asked = case.order[view], (Question(Topic.SOURCE, read),)
    rivals = case.facts.writes_beside(read) & case.happened & ~(1 << source)
    for write in bits(rivals & order[source] & ~order[read]):
        premise = Pair(view, source, write)
        yield Inference(Pair(view, read, write), Reason.OVERWRITTEN, source, premise, asked)
    for write in bits(rivals):
        if order[write] >> read & 1 and not order[write] >> source & 1:
            premise = Pair(view, write, read)
            yield Inference(Pair(view, write, source), Reason.OLDER, read, premise, asked)


def _agreement(case: ViewCase) -> Iterator[Inference]:
    for write in bits(case.facts.writes & case.happened):
        views = [view for view, members in case.members.items() if members >> write & 1]
        rivals, told = case.facts.writes_beside(write), 0
        for knowing in views:
            for later in bits(case.order[knowing][write] & rivals & ~told):
                told |= 1 << later
                premise = Pair(knowing, write, later)
                for view in views:
                    yield Inference(Pair(view, write, later), Reason.AGREEING, premise=premise)
