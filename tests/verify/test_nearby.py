"""Among many threads the verifier lists only some pairs of `hb & loc`; hold that against all."""

import random
from collections import Counter

import pytest

from mmsat import buffers, load_model, parse
from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.model.catalogue import parse_model
from mmsat.verify import find_flaw
from mmsat.verify.plan import plans_for
from mmsat.workloads.machines import Shape, simulate

LAZY = find_backend("lazy")


def forged(rng, witness, view):
    """With one event of that view's order moved."""
    order = buffers.to_list(witness.orders[view])
    place = rng.randrange(len(order))
    event = order.pop(place)
    order.insert(max(place + rng.randint(-9, 9), 0), event)
    orders = list(witness.orders)
    orders[view] = buffers.ints_of(order)
    return witness._replace(orders=orders)


@pytest.mark.parametrize(
    "rule",
    [
        "psc",
        "[W] ; po ; (hb & loc) ; [W] | co",
        "[W] ; po ; ((po | rfe)+ & loc) ; po ; [W] | co",
        "[W] ; ((po | rf ; (hb & loc))+ & loc) ; po ; [W] | co",
    ],
)
def test_short_floods_reject_just_the_orders_that_whole_passes_do(rule, monkeypatch):
    def accepts(trace, witness, many_threads):
        monkeypatch.setattr("mmsat.verify.witness.MANY_THREADS", many_threads)
        return find_flaw(trace, witness.form, witness, Budget()) is None

    monkeypatch.setattr("mmsat.verify.nearby.CREDIT", 1e9)  # or it would give way to the passes
    model = parse_model(load_model("rc11").text.replace("acyclic psc", f"acyclic {rule}"), "m.cat")
    rng, outcomes = random.Random(rule), Counter()
    for seed in range(30):
        shape = Shape(ops=60, threads=6, locations=4, fences=0.2, marks=0.9, seed=seed)
        trace = parse(simulate("rc11", shape))
        witness = LAZY(trace, model, Budget())
        plans = plans_for(witness.form, False, True)
        (view,) = [at for at, plan in enumerate(plans) if any(c.nearby for c in plan.checks)]
        for _ in range(30):
            forgery = forged(rng, witness, view)
            is_valid = accepts(trace, forgery, trace.thread_count)
            assert accepts(trace, forgery, 0) == is_valid
            outcomes[is_valid] += 1
    assert min(outcomes[True], outcomes[False]) >= 50
