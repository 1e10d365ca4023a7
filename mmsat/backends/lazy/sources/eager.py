"""The whole formula, for the traces with waits that take a solver's learning to decide."""

from mmsat.backends import find_backend
from mmsat.backends.lazy.sources.problem import Method, Problem
from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError

_FIRST_SECONDS = 0.25


class _Share(Budget):
    """Some seconds of another budget."""

    def __init__(self, whole: Budget, seconds: float) -> None:
        left = whole.remaining()
        super().__init__(seconds if left is None else min(seconds, left))
        self.whole = whole

    def tick(self, done: float | None = None) -> None:
        self.whole.tick()
        super().tick()


def by_the_whole_formula(problem: Problem) -> Method:
    """The `smt` backend can't pause, so it starts anew each time, with twice as long."""
    backend = find_backend("smt")
    seconds = _FIRST_SECONDS
    while True:
        try:
            return backend(problem.trace, problem.model, _Share(problem.budget, seconds))
        except OutOfTimeError:
            problem.budget.tick()
        problem.meter.seconds += seconds
        seconds *= 2
        yield 0.0
