"""Shares the time among methods, none of which is best on every trace."""

from math import sqrt

from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.problem import Answer, Method
from mmsat.errors import OutOfTimeError, UndecidedError

_HOPE = 0.03  # the share that a method is credited with before it has done anything
_HANDICAP = 2  # on all but the first method
_STUCK_COST = 5  # for each second without progress near the end; early on it is six times that


class _Runner:
    """`outlook` is the time that the method would take in all, at its pace so far."""

    def __init__(self, method: Method, place: int, grace: float) -> None:
        self.method = method
        self.handicap = _HANDICAP if place else 1
        self.outlook = self.delay = place * grace
        self.grace = grace
        self.done = self.useful = self.stuck = 0.0

    def step(self, meter: Meter) -> None:
        started = meter.seconds
        meter.add_step()
        done = next(self.method)
        seconds = meter.seconds - started
        self.stuck += max(seconds - self.grace, 0)
        self.grace = max(self.grace - seconds, 0)
        if done > self.done:
            self.done, self.useful, self.stuck = done, self.useful + self.stuck, 0.0
        waste = self.stuck * _STUCK_COST / sqrt(_HOPE + self.done)
        self.outlook = self.delay + self.handicap * (self.useful / (_HOPE + self.done) + waste)


def race(methods: list[Method], grace: float, meter: Meter) -> Method:
    """The first answer of any. The next step goes to the method that looks like ending soonest.

    The first `grace` seconds of each are for setting up, and are not held against it.
    """
    runners = [_Runner(method, place, grace) for place, method in enumerate(methods)]
    failure = None
    try:
        while runners:
            runner = min(runners, key=lambda runner: runner.outlook)
            try:
                runner.step(meter)
            except StopIteration as stop:
                answer: Answer | None = stop.value
                if answer is not None:
                    return answer
                runners.remove(runner)
            except OutOfTimeError:
                raise
            except UndecidedError as error:
                failure = error
                runners.remove(runner)
            else:
                yield max(runner.done for runner in runners)
    finally:
        for method in methods:
            method.close()
    raise failure or UndecidedError("the search outgrew its memory")


def within(method: Method, index: int, count: int, steps: int = -1) -> Method:
    """Run it as part `index` of `count`, for at most that many steps if they are given."""
    yield index / count
    try:
        while steps:
            steps -= 1
            yield (index + next(method)) / count
    except StopIteration as stop:
        answer: Answer | None = stop.value
        return answer
    finally:
        method.close()
    return None
