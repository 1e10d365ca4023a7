"""Shares the work among methods, none of which is best on every trace."""

from collections.abc import Sequence
from dataclasses import dataclass

from mmsat.backends.lazy.sources.meter import Meter
from mmsat.backends.lazy.sources.problem import Answer, Method
from mmsat.errors import OutOfTimeError, UndecidedError

_LOYALTY = 4  # at a dead end, a method that is nearly done gets this many more times its trust


@dataclass
class Runner:
    """`trust` is the share that a method is credited with, besides what it has `done`."""

    method: Method
    trust: float
    done: float = 0.0
    spent: float = 0.0
    stuck: float = 0.0  # of what it has spent, since it last got on

    def is_on_course(self, seconds: float) -> bool:
        is_in_time = self.spent <= seconds * (self.trust + self.done)
        return is_in_time and self.stuck <= seconds * self.trust * (1 + _LOYALTY * self.done)

    def step(self, meter: Meter) -> None:
        started = meter.seconds
        meter.add_step()
        done = next(self.method)
        self.spent += meter.seconds - started
        self.stuck = 0.0 if done > self.done else self.stuck + meter.seconds - started
        self.done = max(self.done, done)


def take_turns(runners: Sequence[Runner], seconds: float, meter: Meter) -> Method:
    """The first answer of any. Each runs while it is on course to end within `seconds`.

    When none is, those double.
    """
    left, failure = list(runners), None
    try:
        while left:
            for runner in list(left):
                try:
                    while runner.is_on_course(seconds):
                        runner.step(meter)
                        yield max(runner.done for runner in left)
                except StopIteration as stop:
                    answer: Answer | None = stop.value
                    if answer is not None:
                        return answer
                    left.remove(runner)
                except OutOfTimeError:
                    raise
                except UndecidedError as error:
                    failure = error
                    left.remove(runner)
            seconds *= 2
    finally:
        for runner in runners:
            runner.method.close()
    raise failure or UndecidedError("the search outgrew its memory")


def within(method: Method, start: float, share: float, steps: int = -1) -> Method:
    """Run it as that share of a larger job, for at most so many steps if they are given."""
    yield start
    try:
        while steps:
            steps -= 1
            yield start + share * next(method)
    except StopIteration as stop:
        answer: Answer | None = stop.value
        return answer
    finally:
        method.close()
    return None
