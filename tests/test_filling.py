from itertools import islice, product
from random import Random

import pytest

import mmsat

BUFFERED = "0: x := 1\n0: y == ?\n1: y := 1\n1: x == ?"


def listed(text, model=None):
    found = list(mmsat.outcomes(mmsat.parse(text), model))
    assert len(set(found)) == len(found)
    return set(found)


def test_an_outcome_has_its_lines_and_its_witness():
    found = sorted(mmsat.outcomes(mmsat.parse(BUFFERED), "sc"))
    assert found == [(0, 1), (1, 0), (1, 1)]
    assert found[0].lines == (2, 4)
    assert [event.loaded for event in found[0].result.trace] == [None, 0, None, 1]
    assert found[0].result.witness[0].order == [1, 2, 3, 4]
    assert (0, 0) in listed(BUFFERED, "tso")


@pytest.mark.parametrize("model", ["sc", "pso", "causal", "rvwmo", "armv8", "rc11"])
def test_the_outcomes_are_those_that_trying_every_value_finds(model):
    random = Random(model)
    shapes = [
        "{x} == ?",
        "{x} := {n}",
        "{x} := {n}",
        "{{ {x} == ?; {x} := {n} }}",
        "{x} == 0",
        "fence",
    ]
    for _ in range(15):
        lines = [
            f"{random.randrange(3)}: "
            + random.choice(shapes).format(x=random.choice("xy"), n=random.randint(1, 2))
            for _ in range(6)
        ]
        text = "\n".join(lines)
        gapped = text.replace("?", "%d")
        assert listed(text, model) == {
            values
            for values in product(range(3), repeat=text.count("?"))
            if mmsat.check(mmsat.parse(gapped % values), model, backend="reference")
        }, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0: x == 0", {()}),
        ("0: x == 1\n0: y == ?", set()),
        ("init x := nil\n0: x == ?\n1: x := 1", {("nil",), (1,)}),
        ("init ?\n0: x == ?\n1: x := 1", {("?",), (1,)}),
        ("init ?\n0: x == ?\n1: x == 7", {(7,)}),
        ("0: M16[0] == ?\n1: M8[0] := 1\n1: M8[1] := 0x80", {(0,), (1,), (0x8001,)}),
        ("0: maybe { x == ?; x := 1 }\n1: x == ?", {("?", 0), ("?", 1)}),
    ],
)
def test_values_of_every_kind(text, expected):
    assert listed(text) == expected


@pytest.mark.parametrize(
    ("level", "skews"), [("serializable", False), ("snapshot-isolation", True)]
)
def test_transactions_read_their_own_writes_and_aborted_ones_anything(level, skews):
    text = """
    0: begin\n0: y == ?\n0: x := 1\n0: x == ?\n0: commit
    1: begin\n1: x == ?\n1: y := 1\n1: commit
    2: begin\n2: x == ?\n2: abort
    """
    expected = {(0, 1, 1, "?"), (1, 1, 0, "?")} | ({(0, 1, 0, "?")} if skews else set())
    assert listed(text, level) == expected


def test_outcomes_come_lazily():
    trace = mmsat.parse("".join(f"a{n}: x{n} := 1\nb{n}: x{n} == ?\n" for n in range(40)))
    assert len(set(islice(mmsat.outcomes(trace), 5))) == 5


def test_bad_arguments_are_refused_at_once_and_a_timeout_is_no_outcome():
    with pytest.raises(mmsat.InputError):
        mmsat.outcomes(mmsat.parse(BUFFERED), "linearizable")
    with pytest.raises(mmsat.UndecidedError):
        next(mmsat.outcomes(mmsat.parse(BUFFERED), timeout=0))
