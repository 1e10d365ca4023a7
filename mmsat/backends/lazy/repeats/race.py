"""Shares the time among methods, none of which is best on every trace."""

from time import thread_time

from mmsat.backends.lazy.repeats.question import Answer, Method
from mmsat.budget import Budget

_HOPE = 0.1  # the share done that a method is credited with before it has done anything


def race(methods: list[Method], head_start: float, budget: Budget) -> Method:
    """The first answer. Each method starts `head_start` seconds after the one before it.

    A method's time is in proportion to how far it has come, so one that is stuck takes little.
    """
    spent = {method: index * head_start for index, method in enumerate(methods)}
    done = dict.fromkeys(methods, 0.0)
    try:
        while spent:
            method = min(spent, key=lambda method: spent[method] / (_HOPE + done[method]))
            started = thread_time()
            try:
                done[method] = max(done[method], next(method))
            except StopIteration as stop:
                if stop.value is not None:
                    answer: Answer = stop.value
                    return answer
                del spent[method], done[method]
            else:
                spent[method] += thread_time() - started
                yield max(done.values())
    finally:
        for method in methods:
            method.close()
    return None
