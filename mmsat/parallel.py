"""Runs independent parts of one check on several threads."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from mmsat.budget import Budget

MAX_THREADS = 8  # each holds one view's working memory

Part = TypeVar("Part")
Answer = TypeVar("Answer")


def in_parallel(
    work: Callable[[Part, Budget], Answer], parts: Sequence[Part], budget: Budget
) -> Iterator[Answer]:
    """The answer for each part, in order. Dropping the iterator stops the work that remains.

    This gains time only where `work` releases the GIL.
    """
    from concurrent.futures import ThreadPoolExecutor

    shared = Budget(budget.seconds)
    shared.deadline = budget.deadline
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
    try:
        for done, answer in enumerate(pool.map(lambda part: work(part, shared), parts), 1):
            budget.tick(done / len(parts))
            yield answer
    finally:
        shared.cancelled = True
        pool.shutdown(cancel_futures=True)
        budget.variables += shared.variables
        budget.clauses += shared.clauses
