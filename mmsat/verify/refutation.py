"""Checks a refutation: each lemma against the definitions, and then that they contradict.

Take any execution that the model allows. It gives a value to every variable of `Choices`, and each
check here makes sure that the clause which it states is true under those values. So if the clauses
can't all be true, there is no such execution.
"""

from itertools import filterfalse

from mmsat.budget import Budget
from mmsat.evidence import Count, Cycle, Failure, Lemma, Refutation, Tally
from mmsat.kinds import READ
from mmsat.model.forms import views_for
from mmsat.model.syntax import Model
from mmsat.trace.columns import Trace
from mmsat.verify import counts
from mmsat.verify.choices import Choices
from mmsat.verify.cycles import CycleCheck
from mmsat.verify.flaw import FlawError
from mmsat.verify.resolution import check_contradiction
from mmsat.verify.witness import DENSE_EVENTS


def find_gap(trace: Trace, model: Model, refutation: Refutation, budget: Budget) -> str | None:
    """What is wrong with `refutation`, or `None` if it shows that `model` forbids `trace`.

    Nothing in it is trusted. Raises `OutOfTimeError` when the budget runs out.
    """
    lemmas, resolve = refutation
    try:
        if any(map(_is_lock, lemmas)):
            from mmsat.verify.locks import contracted

            model = views_for(model, trace)
            trace, lemmas = contracted(trace, model, lemmas), [*filterfalse(_is_lock, lemmas)]
        failed = [lemma for lemma in lemmas if isinstance(lemma, Failure)] if model.axioms else []
        views = model if failed else views_for(model, trace)
        dense = views.axioms or (model.axioms and trace.size <= DENSE_EVENTS)
        reads = [e for e in range(trace.size) if trace.kind[e] & READ] if dense else []
        for lemma in lemmas:
            reads += counts.reads_of(lemma) if isinstance(lemma, Count) else lemma.sources
        choices = Choices(trace, reads)
        for number, lemma in enumerate(lemmas, 1):
            if not number % 256:
                budget.tick()
            if isinstance(lemma, Count):
                counts.state(choices, views, lemma)
            elif isinstance(lemma, Cycle):
                CycleCheck(choices, views, lemma).state()
        if dense and not choices.contradicted:
            from mmsat.verify.axioms import failures

            failures.state(choices, model, failed, budget)
        if not choices.contradicted:
            check_contradiction(choices.clauses, resolve, budget)
    except FlawError as flaw:
        return str(flaw)
    return None


def _is_lock(lemma: Lemma) -> bool:
    return isinstance(lemma, Count) and lemma.tally is Tally.LOCK
