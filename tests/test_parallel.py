from itertools import islice

import pytest

from mmsat.budget import Budget
from mmsat.errors import OutOfTimeError
from mmsat.parallel import in_parallel


def test_answers_come_in_the_order_of_the_parts():
    assert list(in_parallel(lambda part, _: -part, range(50), Budget())) == list(range(0, -50, -1))


def test_parts_are_taken_up_only_a_little_ahead_of_the_answers():
    answers = in_parallel(lambda part, _: part, range(10**12), Budget())
    assert list(islice(answers, 1000)) == list(range(1000))
    answers.close()


def spin_unless_first(part, budget):
    while part:
        budget.tick()


def test_dropping_the_answers_stops_the_work():
    budget = Budget()
    answers = in_parallel(spin_unless_first, range(20), budget)
    assert next(answers) is None
    answers.close()
    assert not budget.cancelled


def test_the_deadline_holds_in_every_thread():
    with pytest.raises(OutOfTimeError):
        list(in_parallel(spin_unless_first, range(4), Budget(0.01)))
