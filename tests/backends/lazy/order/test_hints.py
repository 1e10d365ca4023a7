"""Lines and stamps as hints, and short threads, whose paths say little about time."""

import random
from collections import Counter

import pytest

import mmsat
from mmsat.backends import find_backend
from mmsat.backends.lazy.candidates import Candidates
from mmsat.backends.lazy.order import guesser
from mmsat.backends.lazy.order.hints import hinted_times
from mmsat.budget import Budget
from mmsat.evidence import Witness


def tasks(rng, count, length=10, locations=16, staleness=0.0):
    """(time, thread, text) for each access, of eight threads at a time."""
    rows, history = [], [[0] for _ in range(locations)]
    live = [[thread, length] for thread in range(8)]
    for time in range(count):
        task, x = rng.choice(live), rng.randrange(locations)
        if rng.random() < 0.5:
            history[x].append(time + 1)
            rows.append((time, task[0], f"x{x} := {time + 1}"))
        else:
            value = rng.choice(history[x][-60:]) if rng.random() < staleness else history[x][-1]
            rows.append((time, task[0], f"x{x} == {value}"))
        task[1] -= 1
        if not task[1]:
            task[:] = 8 + time, length
    return rows


def parsed(rows, key=None, stamp=lambda time: ""):
    lines = (f"{thread}: {text}{stamp(time)}" for time, thread, text in sorted(rows, key=key))
    return mmsat.parse("\n".join(lines))


def by_thread(row):
    return row[1]


def scattered(row):
    return row[1] * 7919 % 1009, row[1]


def test_a_hint_is_taken_only_where_the_sources_bear_it_out():
    rng = random.Random(0)
    rows = tasks(rng, 5000, length=5000)

    def hint(trace):
        return list(hinted_times(trace, Candidates(trace).sources))

    assert hint(parsed(rows)) == list(range(5000))
    assert hint(parsed(rows, by_thread)) == []
    times = [time for time, _, _ in sorted(rows, key=by_thread)]
    assert hint(parsed(rows, by_thread, lambda time: f" @ {time}:{time + 3}")) == times
    assert hint(parsed(rows, by_thread, lambda time: f" @ {rng.randrange(5000)}:")) == []


@pytest.mark.parametrize("key", [by_thread, scattered])
@pytest.mark.parametrize("model", ["sc", "tso", "ra"])
def test_short_threads_take_few_conflicts(model, key):
    trace, budget = parsed(tasks(random.Random(1), 20_000), key), Budget()
    assert isinstance(find_backend("lazy")(trace, mmsat.load_model(model), budget), Witness)
    assert budget.clauses < len(trace) // (10 if key is by_thread else 1)


@pytest.mark.parametrize("model", ["ra", "sra"])
def test_clocks_that_stop_early_change_no_verdict(model, monkeypatch):
    rng, verdicts = random.Random(model), Counter()
    for _ in range(30):
        rows = tasks(rng, 1500, 4, rng.choice([8, 40]), rng.choice([0.003, 0.03]))
        trace = parsed(rows, rng.choice([None, by_thread, scattered]))
        stopped = mmsat.check(trace, model)
        with monkeypatch.context() as patch:
            patch.setattr(guesser, "BRIEF_THREADS", len(trace))
            assert mmsat.check(trace, model).verdict == stopped.verdict
        assert stopped.checked
        verdicts[stopped.verdict] += 1
    assert min(verdicts["consistent"], verdicts["inconsistent"]) >= 3


@pytest.mark.parametrize("model", ["rc11", "power", "pc"])
def test_one_sequence_serves_all_the_views_of_a_long_trace(model):
    mark = " seq_cst" * (model == "rc11")
    rows = tasks(random.Random(2), 20_000, length=10 if mark else 20_000)
    trace = parsed(rows, stamp=lambda _: mark)
    witness = find_backend("lazy")(trace, mmsat.load_model(model), Budget())
    writes = [[event for event in order if trace.stored[event]] for order in witness.orders]
    assert all(order == writes[0] for order in writes)
    assert mmsat.check(trace, model).verdict == "consistent"
