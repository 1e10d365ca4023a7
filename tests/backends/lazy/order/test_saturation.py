"""Many sessions on a few hot keys, which only the forced orders put in time."""

import random

import pytest

import mmsat
from mmsat.backends import find_backend
from mmsat.backends.lazy.order import engine
from mmsat.backends.lazy.order.strategies import Strategy, Timing
from mmsat.budget import Budget
from mmsat.evidence import Witness


def serial_history(rng, count, sessions):
    """Listed by session, so that the lines give no hint."""
    memory, lines = {}, [[] for _ in range(sessions)]
    for number in range(count):
        session = rng.randrange(sessions)
        keys = sorted({int(300 ** rng.random()) for _ in range(4)})
        reads = [f"x{key} == {memory.get(key, 0)}" for key in keys if rng.random() < 0.3]
        written = dict.fromkeys((key for key in keys if rng.random() < 0.7), number + 1)
        memory |= written
        body = ["begin", *reads, *(f"x{key} := {number + 1}" for key in written), "commit"]
        lines[session] += [f"{session}: {line}" for line in body]
    return mmsat.parse("\n".join(line for own in lines for line in own))


@pytest.mark.parametrize(
    ("level", "timing"),
    [("serializable", Timing.SATURATED), ("snapshot-isolation", Timing.SNAPSHOTS)],
)
def test_forced_orders_spare_most_conflicts(level, timing, monkeypatch):
    trace, clauses = serial_history(random.Random(0), 3000, 30), []
    for strategy in (Strategy(), Strategy(timing=timing)):
        monkeypatch.setattr(engine, "strategies_for", lambda *_, only=strategy: (only,))
        monkeypatch.setattr(engine, "FIRST_PATIENCE", 10**6)
        budget, model = Budget(), mmsat.load_model(f"strong-session-{level}")
        assert isinstance(find_backend("lazy")(trace, model, budget), Witness)
        clauses.append(budget.clauses)
    assert 2 * clauses[1] < clauses[0]
