"""The backends agree with each other, and with Axe."""

import os
import random
import subprocess
from collections import Counter
from itertools import product

import differential
import pytest
from corpus import AXE_MODELS, MODELS
from hypothesis import settings

from mmsat.checking import check
from mmsat.formats import parse
from mmsat.model.catalogue import load_model
from mmsat.workloads.machines import Shape, simulate

BOTH = {"consistent", "inconsistent"}


@pytest.mark.parametrize(
    ("kind", "share"),
    [
        *product(["small", "built_in", "waits", "medium", "axioms", "realistic", "processor"], [1]),
        *product(["unknowns", "updates", "sizes", "transactions", "shuffled"], [0.4]),
    ],
)
def test_the_backends_agree_on_random_traces_and_models(kind, share):
    seen = Counter()
    for seed in range(int(share * settings().max_examples)):
        case = differential.KINDS[kind](random.Random(seed))
        answers = differential.verdicts(case)
        found = set(answers.values())
        assert found < BOTH, f"{case.model}\n{case.trace}\n{answers}"
        seen.update(found)
    assert set(seen) == BOTH


@pytest.mark.parametrize(
    ("rule", "trace"),
    [
        ("(po-loc | rf | superseded)+", "0: x := 3\n0: x := 4\n0: maybe { x == 3; x := 7 }"),
        ("(po | rf)+ ; [R & W]", "1: x := 2\n1: x := 3\n3: maybe { x == 3; x := 4 }\n2: x == 4"),
        ("(rf | rf)+ ; ([F] | rt)", "2: x := 23 @ 26:27\n2: sync @ 24:24"),
    ],
)
def test_corners_of_closures_are_consistent_on_every_backend(rule, trace):
    case = differential.Case(f"serialize all respecting {rule}", trace, differential.ALL_BACKENDS)
    assert set(differential.verdicts(case).values()) == {"consistent"}


@pytest.mark.parametrize(("maybe", "verdict"), [("", "inconsistent"), ("maybe", "consistent")])
def test_an_update_is_not_its_own_source(maybe, verdict):
    model = "serialize all respecting rf ; [W] ; rf ; po"
    trace = f"init x := 2\n0: y == 0\n0: {maybe} {{ x == 0; x := 0 }}"
    trace = trace if maybe else trace.replace("y", "x")
    case = differential.Case(model, trace, differential.ALL_BACKENDS)
    assert set(differential.verdicts(case).values()) == {verdict}


@pytest.mark.parametrize("model", ["sc", "pram", "rc11"])
@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("1: [a] x == 2", "inconsistent"),
        ("1: [a] x == 2\n2: x := 2", "inconsistent"),
        ("0: [a] { x == 2; x := 2 }\n1: y := 1\n2: y := 1\n3: y == 1", "inconsistent"),
        ("1: [a] maybe { x == 2; x := 3 }\n2: x == 3\n3: x := 2", "inconsistent"),
        ("1: [a] maybe { x == 2; x := 3 }\n2: x == 3\n3: x := 3", "consistent"),
    ],
)
def test_a_pin_must_suit_the_value_that_unknown_memory_starts_with(model, lines, verdict):
    trace = f"init ?\n0: x == 1\n{lines}\ninit -> a"
    case = differential.Case(load_model(model).text, trace, differential.ALL_BACKENDS)
    assert set(differential.verdicts(case).values()) == {verdict}


@pytest.mark.parametrize(("value", "verdict"), [(1, "inconsistent"), (2, "consistent")])
def test_a_wait_that_is_pinned_to_unknown_memory_must_differ_from_it(value, verdict):
    trace = f"init ?\n0: x == 1\n1: [a] wait x {value} -> not-equal\ninit -> a"
    case = differential.Case(load_model("sc").text, trace, differential.ALL_BACKENDS)
    assert set(differential.verdicts(case).values()) == {verdict}


@pytest.mark.parametrize("model", ["sc", "pram", "rc11"])
@pytest.mark.parametrize(("rival", "verdict"), [("2: x := 1", "consistent"), ("", "inconsistent")])
def test_a_final_write_whose_source_cannot_have_happened_is_left_out(model, rival, verdict):
    trace = f"0: maybe {{ x == 5; x := 2 }}\n1: maybe {{ x == 2; x := 1 }}\n{rival}\nfinal x == 1"
    case = differential.Case(load_model(model).text, trace, differential.ALL_BACKENDS)
    assert set(differential.verdicts(case).values()) == {verdict}


@pytest.mark.parametrize("model", [*MODELS, "linearizable"])
def test_lazy_and_smt_agree_on_hundreds_of_events(model):
    clean = simulate(model, Shape(ops=200, threads=3, locations=8, seed=len(model)))
    changed = differential.change_a_value(random.Random(model), clean)
    assert changed != clean
    assert check(parse(clean), model).verdict == "consistent"
    for trace in map(parse, (clean, changed)):
        assert (
            check(trace, model).verdict == check(trace, model, backend="smt").verdict != "unknown"
        )


@pytest.mark.skipif("MMSAT_AXE" not in os.environ, reason="MMSAT_AXE is not the path of Axe")
@pytest.mark.parametrize("model", AXE_MODELS)
def test_lazy_and_axe_agree_on_thousands_of_events(model, tmp_path):
    texts = []
    for seed in range(settings().max_examples // 4):
        rng = random.Random(seed)
        shape = Shape(
            ops=rng.choice([1000, 3000]),
            threads=rng.choice([2, 4, 8]),
            locations=rng.choice([2, 4, 16]),
            fences=rng.choice([0, 0.05]),
            rmws=rng.choice([0, 0.05]),
            seed=seed,
        )
        clean = simulate(rng.choice([model, *AXE_MODELS]), shape)
        texts += [clean, differential.change_a_value(rng, clean)]
    path = tmp_path / "batch.axe"
    path.write_text("".join(f"{text}check\n" for text in texts))
    command = [os.environ["MMSAT_AXE"], "check", model.upper(), path]
    answers = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert ["OK" if check(parse(text), model) else "NO" for text in texts] == answers
    assert set(answers) == {"OK", "NO"}


def test_a_failure_is_shrunk_to_the_lines_that_it_needs():
    lines = ["0: z := 5", "0: x := 1", "1: z == 5", "0: x == 0", "1: sync"]
    model = "serialize all\nrespecting rf\nrespecting po\n"
    case = differential.Case(model, "\n".join(lines), ("reference",))

    def fails(case):
        stale = "x := 1" in case.trace and "x == 0" in case.trace and "z == 5" not in case.trace
        return stale and differential.verdicts(case) == {"reference": "inconsistent"}

    shrunk = differential.shrink(case, fails)
    assert (shrunk.model, shrunk.trace) == (
        "serialize all\nrespecting po\n",
        "0: x := 1\n0: x == 0\n",
    )
