"""Takes a witness through every check, view by view."""

import os
from collections.abc import Iterator

from mmsat import buffers
from mmsat.budget import Budget
from mmsat.buffers import Ints
from mmsat.evidence import Witness
from mmsat.model.forms import views_for
from mmsat.model.syntax import Model
from mmsat.trace.columns import Trace
from mmsat.verify import queues
from mmsat.verify.circuits import NOBODY
from mmsat.verify.execution import Execution
from mmsat.verify.flaw import FlawError
from mmsat.verify.orders import LoadedOrder
from mmsat.verify.plan import MANY_THREADS, Plan, plans_for
from mmsat.verify.replay import Replay
from mmsat.verify.rules import Rules
from mmsat.verify.spreading import Spreader
from mmsat.verify.sweep import Sweep
from mmsat.verify.tables import Tables

DENSE_EVENTS = 256
"""Up to here, axioms are evaluated as they stand. Beyond, their linear form is trusted."""

_WORTH_THREADS = 1 << 21  # events times views
_MAX_THREADS = 4

Job = tuple[Plan, int, Ints, bool]
"""What to hold an order to, its view's thread, the order, and whether it is the first."""


def find_flaw(trace: Trace, model: Model, witness: Witness, budget: Budget) -> str | None:
    """What is wrong with `witness`, or `None` if it shows that `model` allows `trace`.

    Nothing in the witness is trusted. Raises `OutOfTimeError` when the budget runs out.
    """
    try:
        sources, orders, omitted, form = witness
        if model.axioms and form is not None and trace.size > DENSE_EVENTS:
            model = views_for(model, trace)
        if model.axioms:
            from mmsat.verify.axioms.witness import AxiomCheck

            AxiomCheck(trace, model, budget).check(witness)
        else:
            _check(Execution(trace, sources, omitted, budget), model, orders)
    except FlawError as flaw:
        return str(flaw)
    return None


def _check(execution: Execution, model: Model, orders: list[Ints]) -> None:
    trace = execution.trace
    views = [
        (plan, thread if plan.per_thread else NOBODY)
        for plan in plans_for(model, len(trace.group) > 0, trace.thread_count > MANY_THREADS)
        for thread in range(trace.thread_count if plan.per_thread else 1)
    ]
    if len(orders) != len(views):
        raise FlawError(f"it has {len(orders)} orders for {len(views)} views")
    jobs = [(plan, thread, orders[index], not index) for index, (plan, thread) in enumerate(views)]
    agreed = buffers.ints(execution.size if model.agreeing or model.reserving else 0, 0)
    judge = _Judge(execution, agreed, {})
    if not views:
        judge.replay.check_finals()
        return
    judge.take_up(jobs[0])  # alone, because it sets `agreed`
    rest = iter(jobs[1:])
    if len(views) > 2 and len(views) * execution.size >= _WORTH_THREADS:
        _share_out(judge, jobs[0], rest)
    else:
        judge.finish(jobs[0], rest)
    if model.reserving:
        judge.replay.check_reservations()


def _share_out(judge: "_Judge", first: Job, jobs: Iterator[Job]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    shared = judge.order.execution, judge.replay.agreed, judge.rules.spreader.sweeps
    spare = min(os.cpu_count() or 1, _MAX_THREADS) - 1
    with ThreadPoolExecutor(_MAX_THREADS) as pool:
        running = [pool.submit(_Judge(*shared).finish, None, jobs) for _ in range(spare)]
        judge.finish(first, jobs)
        for future in running:
            future.result()


class _Judge:
    """Checks views one after another, in memory of its own."""

    def __init__(self, execution: Execution, agreed: Ints, sweeps: dict[Tables, Sweep]) -> None:
        self.order = LoadedOrder(execution)
        self.replay = Replay(execution, agreed)
        self.rules = Rules(self.order, Spreader(execution, agreed, sweeps))

    def take_up(self, job: Job) -> None:
        """Check all but the view's rules."""
        plan, thread, events, first = job
        order, execution = self.order, self.order.execution
        execution.tick()
        order.load(events, plan.members, thread)
        if plan.grouped:
            order.check_groups()
        if not plan.bare:
            self.replay.check(order, plan.forwarding, first)
        elif plan.visibility is not None:
            from mmsat.verify.visibility import check_visibility

            self.replay.check_writes(order)
            check_visibility(order, plan.visibility)
        if execution.trace.waits:
            queues.check_queues(execution, order.events)

    def finish(self, taken: Job | None, jobs: Iterator[Job]) -> None:
        """Other judges may be taking those jobs too. A failure leaves none for them."""
        try:
            if taken is not None:
                self._check_rules(taken[0])
            for job in jobs:
                self.take_up(job)
                self._check_rules(job[0])
        except BaseException:
            list(jobs)
            raise

    def _check_rules(self, plan: Plan) -> None:
        for check in plan.checks:
            self.order.execution.tick()
            self.rules.check(check, plan.per_location)
