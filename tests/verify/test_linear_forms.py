"""On long traces the verifier trusts the linear form of axioms, so hold that against them."""

import random
import re
from collections import Counter

import corpus
import pytest

from mmsat import check, load_model, parse
from mmsat.backends import find_backend
from mmsat.backends.solvers import resolve
from mmsat.budget import Budget
from mmsat.evidence import Conflict, Cycle, Reason, Refutation, Witness
from mmsat.model.catalogue import parse_model
from mmsat.model.forms import linear_form
from mmsat.model.linear.races import race_in
from mmsat.trace.preparing import prepare
from mmsat.verify import find_flaw, find_gap
from mmsat.verify.axioms.witness import offences
from mmsat.verify.execution import Execution
from mmsat.verify.races import find_race
from mmsat.workloads.machines import PROCESSORS, Shape, simulate

LAZY = find_backend("lazy")
WEAKENINGS = [
    (r" (addr|data|ctrl)=\S+", ""),
    (r"(?<!fence)(?<!sync) (acquire_pc|acquire|release|acq_rel|seq_cst)\b", ""),
    (r" rmw=\S+", ""),
    (r"(fence|sync)\b.*", "fence i"),
]


def taken(text, model):
    trace = parse(text)
    prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
    return prepared.trace if prepared else trace


def weakened(rng, text, name):
    """The same events, with some of what orders them taken away."""
    pattern, weaker = rng.choice(WEAKENINGS)
    weaker = weaker.replace("fence i", "fence acquire") if name == "rc11" else weaker
    share = rng.choice([0.2, 1])
    return re.sub(pattern, lambda match: weaker if rng.random() < share else match[0], text)


def near_misses(name):
    """The traces that a model forbids, each with some weakened twins."""
    rng, model = random.Random(name), load_model(name)
    for case in corpus.marked():
        for _ in range(4 if (case.model, case.verdict) == (name, "inconsistent") else 0):
            yield taken(case.text, model), taken(weakened(rng, case.text, name), model)
    for seed in range(200):
        fault = str(rng.choice([*PROCESSORS[name].rules]))
        shape = Shape(ops=60, threads=3, locations=3, fences=0.15, seed=seed, fault=fault)
        text = simulate(name, shape)
        yield taken(text, model), taken(weakened(rng, text, name), model)


@pytest.mark.parametrize("name", corpus.AXIOMATIC)
def test_the_form_accepts_no_witness_that_the_axioms_reject(name):
    model, outcomes = load_model(name), Counter()
    for trace, twin in near_misses(name):
        witness = LAZY(twin, model, Budget())
        if isinstance(witness, Witness):
            assert find_flaw(twin, witness.form, witness, Budget()) is None
            is_valid = find_flaw(trace, model, witness, Budget()) is None
            assert is_valid or find_flaw(trace, witness.form, witness, Budget()) is not None
            outcomes[is_valid] += 1
    assert min(outcomes[True], outcomes[False]) >= 20


@pytest.mark.parametrize("name", corpus.AXIOMATIC)
def test_no_refutation_passes_for_a_twin_that_is_consistent(name):
    model, tried = load_model(name), 0
    for trace, twin in near_misses(name):
        conflict = LAZY(trace, model, Budget())
        if isinstance(conflict, Conflict):
            refutation = Refutation(conflict.lemmas(), resolve)
            assert find_gap(trace, model, refutation, Budget()) is None
            if isinstance(LAZY(twin, model, Budget()), Witness):
                assert find_gap(twin, model, refutation, Budget()) is not None
                tried += 1
    assert tried >= 20


@pytest.mark.parametrize("name", corpus.AXIOMATIC)
def test_random_cycles_refute_no_consistent_trace(name):
    rng, model, passed = random.Random(name), load_model(name), 0
    for case in corpus.marked():
        trace = taken(case.text, model) if case.model == name else None
        if trace is None or not isinstance(witness := LAZY(trace, model, Budget()), Witness):
            continue
        sources = {read: write for read, write in enumerate(witness.sources) if write >= -1}
        lemmas = []
        for _ in range(60):
            path = rng.sample(range(trace.size), rng.randint(2, min(trace.size, 5)))
            back = (Reason.ASSUMED, (path[-1], path[0]))
            edges = rng.choice([[(Reason.RULE, (*path, path[0]))], [(Reason.RULE, (*path,)), back]])
            lemma = Cycle(rng.choice(witness.form.views(1)), edges, sources)
            gap = find_gap(trace, model, Refutation([lemma], resolve), Budget())
            lemmas += [lemma] * (gap is None or "contradict" in gap)
        passed += len(lemmas)
        assert find_gap(trace, model, Refutation(lemmas, resolve), Budget()) is not None
    assert passed


@pytest.mark.parametrize("name", ["rvwmo", "armv8"])
def test_an_update_within_a_reserved_pair_must_read_what_the_load_did(name):
    text = "0: [l] x == 0\n0: {{ x == {}; x := 2 }}\n0: x := 3 rmw=l\n1: x := 1"
    model = load_model(name)
    kept, broken = (taken(text.format(value), model) for value in (0, 1))
    assert isinstance(LAZY(kept, model, Budget()), Witness)
    lemmas = LAZY(broken, model, Budget()).lemmas()
    assert [reason for reason, _ in lemmas[0].edges] == [Reason.RESERVED]
    assert find_gap(broken, model, Refutation(lemmas, resolve), Budget()) is None
    assert find_gap(kept, model, Refutation(lemmas, resolve), Budget())


@pytest.mark.parametrize(("herds", "many"), [(False, 0), (False, 100), (True, 100)])
def test_a_race_is_found_just_where_the_flag_has_one(herds, many, monkeypatch):
    monkeypatch.setattr("mmsat.verify.races.MANY_THREADS", many)
    model = corpus.herds_model("rc11") if herds else load_model("rc11")
    (flag,) = model.flags
    rng, outcomes = random.Random(0), Counter()
    for seed in range(300):
        text = simulate("rc11", Shape(ops=24, threads=3, locations=4, marks=0.9, seed=seed))
        lines = text.splitlines()
        line = rng.choice([at for at, each in enumerate(lines) if re.search("[=:]= ", each)])
        if not re.search("[{<]|rmw|\\[l|reserved", lines[line]):
            lines[line] = re.sub(r"(= \d+).*", r"\1 plain", lines[line])
        trace = parse("\n".join(lines))
        if isinstance(witness := LAZY(trace, model, Budget()), Witness):
            execution = Execution(trace, witness.sources, (), Budget())
            pair = find_race(execution, race_in(flag.condition, trace.sorts), witness.orders[0])
            (expected,) = offences(trace, [flag.condition], witness, Budget())
            assert (pair is None) == (expected is None), lines
            assert pair is None or line in [trace.line[event] - 1 for event in pair]
            outcomes[pair is None] += 1
    assert min(outcomes.values()) >= 20


@pytest.mark.parametrize(
    ("axioms", "obstacle"),
    [
        ("let far = po \\ loc\nacyclic far | rf | co | fr as order", "po \\ loc of far"),
        ("acyclic po-loc | rf | co | fr\nempty (po ; rf) & (rf ; po) as twice", "axiom twice"),
    ],
)
def test_what_is_not_linear_is_named(axioms, obstacle):
    assert obstacle in linear_form(parse_model(axioms), parse("0: x := 1\n1: x == 1"))


@pytest.mark.parametrize("name", ["rvwmo", "armv8"])
def test_a_lemma_names_the_uncertain_store_whose_reservation_it_rests_on(name):
    """Otherwise the search would jump back past the read that made the store happen."""
    rng, verdicts = random.Random(name), Counter()
    accesses = ["x := {1}", "x == {0}", "{{ x == {0}; x := {1} }}"]
    for _ in range(500):
        lines = ["0: [l] x == {0}", f"0: {accesses[2]}", "0: maybe x := {1} rmw=l"]
        lines += [f"{thread}: {rng.choice(accesses)}" for thread in rng.choices([1, 2], k=3)]
        text = "\n".join(line.format(*rng.choices(range(3), k=2)) for line in lines)
        verdicts[check(parse(text), name).verdict] += 1
    assert set(verdicts) == {"consistent", "inconsistent"}
