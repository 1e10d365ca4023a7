"""Takes a witness through every check, view by view."""

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.verify import queues
from mmsat.verify.execution import Execution, FlawError
from mmsat.verify.plan import NOBODY, Plan, plans_for
from mmsat.verify.replay import Replay
from mmsat.verify.rules import Rules

_LARGE = 1 << 12  # events; below this, looking at the clock would be much of the work
_WORTH_A_THREAD = 1 << 21  # events times views

Job = tuple[Plan, int, Ints]


def find_flaw(trace: Trace, model: Model, witness: Witness, budget: Budget) -> str | None:
    """What is wrong with `witness`, or `None` if it shows that `model` allows `trace`.

    Nothing in the witness is trusted. Raises `OutOfTimeError` when the budget runs out.
    """
    try:
        sources, orders, omitted = witness
        _check(Execution(trace, sources, omitted), model, orders, budget)
    except FlawError as flaw:
        return str(flaw)
    return None


def _check(execution: Execution, model: Model, orders: list[Ints], budget: Budget) -> None:
    views = [
        (plan, thread if plan.per_thread else NOBODY)
        for plan in plans_for(model)
        for thread in range(execution.trace.thread_count if plan.per_thread else 1)
    ]
    if len(orders) != len(views):
        raise FlawError(f"it has {len(orders)} orders for {len(views)} views")
    agreed = buffers.ints(execution.size if model.agreeing else 0, 0)
    judge = _Judge(Replay(execution, agreed), Rules(execution, budget, {}, {}))
    if not views:
        judge.replay.check_finals()
    elif len(views) < 3 or len(views) * execution.size < _WORTH_A_THREAD:
        for index, (plan, thread) in enumerate(views):
            judge.check(plan, thread, orders[index], index == 0)
    else:
        jobs = [(plan, thread, orders[index]) for index, (plan, thread) in enumerate(views)]
        _share_out(judge, jobs)


def _share_out(judge: "_Judge", jobs: list[Job]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    # The first view goes alone, because it builds what the others share.
    plan, thread, order = jobs.pop(0)
    judge.check(plan, thread, order, True)
    with ThreadPoolExecutor(1) as pool:
        helped = pool.submit(judge.twin().drain, jobs)
        judge.drain(jobs)
        helped.result()


class _Judge:
    """Checks views one after another, in memory of its own."""

    def __init__(self, replay: Replay, rules: Rules) -> None:
        self.replay = replay
        self.rules = rules

    def twin(self) -> "_Judge":
        rules = self.rules
        twin_rules = Rules(rules.execution, rules.budget, rules.graphs, rules.links)
        return _Judge(Replay(rules.execution, self.replay.agreed), twin_rules)

    def drain(self, jobs: list[Job]) -> None:
        """Check jobs from a list that another judge takes from too. A failure stops both."""
        try:
            while True:
                try:
                    plan, thread, order = jobs.pop()
                except IndexError:
                    return
                self.check(plan, thread, order, False)
        finally:
            jobs.clear()

    def check(self, plan: Plan, thread: int, given: Ints, first: bool) -> None:
        execution = self.replay.execution
        if given is None:
            raise FlawError("an order is missing")
        order = given
        self.replay.check_members(order, plan.members, thread)
        self.replay.check_reads(order, plan.forwarding)
        if len(self.replay.agreed):
            self.replay.check_agreement(order, first)
        if execution.trace.waits:
            queues.check_queues(execution, order)
        for check in plan.checks:
            if execution.size >= _LARGE:
                self.rules.budget.tick()
            self.rules.check(order, thread, plan.per_location, check)
