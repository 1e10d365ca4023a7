"""What sizes, transactions and unknown values mean, on every backend."""

import re

import pytest
from corpus import ROOT

import mmsat
from mmsat.model.catalogue import built_in_models

BACKENDS = ["lazy", "sat", "sat-triples", "smt", "reference"]
SIZED_MODELS = ["sc", "tso", "wmo", "rvwmo", "armv8"]
LEVELS = built_in_models(transactional=True)

TORN = "0: M16[0] := 0x0101\n1: M16[0] == 0x0001\n2: M8[0] == 0"
WRITE_SKEW = """
0: begin\n0: x == 0\n0: y := 1\n0: commit
1: begin\n1: y == 0\n1: x := 1\n1: commit
"""
THREE_WRITERS = "".join(f"{t}: begin\n{t}: [w{t}] x := {t}\n{t}: commit\n" for t in (1, 2, 3))
TWO_STARTS = "init ?\n0: x == 1\n0: x := 2\n1: x == 2\n1: x := 1\n"


def holding(text, models, backend):
    results = [mmsat.check(mmsat.parse(text), model, backend=backend) for model in models]
    assert all(result.checked for result in results), [result.reason for result in results]
    return [model for model, result in zip(models, results, strict=True) if result]


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        pytest.param(TORN, [], id="an aligned access is never torn"),
        pytest.param("0: M16[1] := 0x0101\n1: M16[1] == 1", SIZED_MODELS, id="a misaligned may be"),
        pytest.param(
            "0: M16[0] := 0x0101\n1: M16[0] := 0x0202\nfinal M8[0] == 1\nfinal M8[1] == 2",
            [],
            id="two writes have one order on all their bytes",
        ),
        pytest.param(
            "0: M8[0] := 1\n0: M16[0] == 0x0001\n1: M8[1] := 2\n1: M16[0] == 0x0200",
            SIZED_MODELS[1:],
            id="a read may take one byte from its buffer",
        ),
        pytest.param(
            "0: M8[0] := 1\n0: M8[0] := 2\n0: M16[0] == 0x0001", [], id="but not an older one"
        ),
        pytest.param(
            "0: { M16[0] == 0; M16[0] := 0x0101 }\n1: M8[1] := 2\n1: M8[0] == 0\nfinal M8[1] == 1",
            [],
            id="an update is atomic on each byte",
        ),
        pytest.param(
            "0: maybe M16[0] := 0x0101\n1: M8[0] == 1\nfinal M8[1] == 0",
            [],
            id="an uncertain write happens whole or not at all",
        ),
        pytest.param(TWO_STARTS, SIZED_MODELS, id="memory may start with a value that is read"),
        pytest.param(
            "init ?\n0: x == 1\n0: x := 1\n1: x == 2\n1: x := 2", [], id="but only with one"
        ),
        pytest.param("0: x := 1\n0: x == ?\n0: x == 0", [], id="a read of ? hides no other"),
    ],
)
@pytest.mark.parametrize("backend", BACKENDS)
def test_sizes_and_unknown_values(backend, text, allowed):
    assert holding(text, SIZED_MODELS, backend) == allowed


@pytest.mark.parametrize(
    ("lines", "is_allowed"),
    [
        ("init -> w2\nw2 -> w1\nfinal x == 3", True),
        ("init -> w2\nw2 -> w1\nfinal x == 1", False),
        ("w1 -> w3\n4: x == 1\n4: x == 2\n4: x == 3", False),
        ("w1 -> w3\n4: x == 2\n4: x == 1\n4: x == 3", True),
    ],
)
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_pinned_write_directly_follows_its_pin(backend, lines, is_allowed):
    models = ["strong-session-serializable", "sc", "pc", "rvwmo"]
    assert holding(THREE_WRITERS + lines, models, backend) == models * is_allowed


@pytest.mark.parametrize(
    ("text", "model", "reason"),
    [
        (WRITE_SKEW, "sc", "single accesses, and line 3 is in a longer transaction"),
        (WRITE_SKEW, "rvwmo", "single accesses"),
        (WRITE_SKEW, "strict-serializable", "real time needs stamps"),
        (TORN, "serializable", "an isolation level, and line 1 overlaps"),
        (TORN, "pram", "says nothing of accesses that overlap"),
        (TORN, "power", "says nothing of accesses that overlap"),
        ("0: wait x 0 -> blocked", "serializable", "wait and notify"),
    ],
)
def test_a_model_says_why_it_does_not_apply(text, model, reason):
    with pytest.raises(mmsat.InputError, match=f"{model} does not apply: .*{reason}"):
        mmsat.check(mmsat.parse(text), model)


def test_classify_tries_only_the_hierarchy_that_applies():
    classified = mmsat.classify(mmsat.parse(WRITE_SKEW))
    assert classified.strongest == ["strong-session-snapshot-isolation"]
    assert {*classified, *classified.left_out} == set(LEVELS)
    assert LEVELS.keys().isdisjoint(mmsat.classify(mmsat.parse("0: x := 1")))


def test_the_manuals_table_of_levels_is_that_of_their_files():
    page = (ROOT / "docs" / "models.md").read_text("utf-8").replace("\\|", "+OR+")
    rows = re.findall(r"(?m)^\| `(\S+)` \| (`acyclic [^|]*)\|([^|]*)\|$", page)
    assert {name for name, _, _ in rows} == set(LEVELS)
    for name, axioms, weaker in rows:
        stated = re.findall(r"(?m)^((?:acyclic|irreflexive) .*) as ", LEVELS[name].text)
        assert re.findall(r"`(.+?)`", axioms.replace("+OR+", "|")) == stated
        assert tuple(re.findall(r"`(.+?)`", weaker)) == LEVELS[name].implies
