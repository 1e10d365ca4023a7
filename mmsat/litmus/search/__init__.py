"""Lists the outcomes of a skeleton, without listing its executions.

| Module | Job |
| --- | --- |
| `outcomes` | Chooses the sources and last writes that the outcome depends on, depth first |
| `judge` | What it asks of a model: to rule choices out, and to complete them to a witness |
| `axioms` | Answers by the bounds of `relations/dense` |
| `views` | Answers by the default backend |
"""

from mmsat.budget import Budget
from mmsat.litmus.search.judge import Judge
from mmsat.litmus.search.outcomes import Outcome, Search
from mmsat.litmus.skeleton import Skeleton
from mmsat.model.syntax import Model

__all__ = ["Judge", "Outcome", "Search", "judge_for"]


def judge_for(skeleton: Skeleton, model: Model, budget: Budget) -> Judge:
    if model.axioms:
        from mmsat.litmus.search import axioms

        return axioms.judge(skeleton, model, budget)
    from mmsat.litmus.search import views

    return views.judge(skeleton, model, budget)
