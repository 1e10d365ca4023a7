"""Runs independent parts of one check on several threads."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from mmsat.budget import Budget

MAX_THREADS = 8  # each holds one view's working memory
_AHEAD = 256  # parts in the queue; a million would take seconds to submit, and to cancel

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
    futures = (pool.submit(work, part, shared) for part in parts)
    try:
        queue = deque(islice(futures, _AHEAD))
        for done in range(1, len(parts) + 1):
            answer = queue.popleft().result()
            queue.extend(islice(futures, 1))
            budget.tick(done / len(parts))
            yield answer
    finally:
        shared.cancelled = True
        pool.shutdown(cancel_futures=True)
        budget.variables += shared.variables
        budget.clauses += shared.clauses
