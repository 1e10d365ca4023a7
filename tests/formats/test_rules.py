import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmsat.errors import InputError
from mmsat.formats import parse
from mmsat.kinds import READ, WRITE

OPERATORS = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "xchg": lambda old, operand: operand,
}
VALUES = st.integers(-(2**63), 2**64 - 1)


@given(st.sampled_from(sorted(OPERATORS)), st.sampled_from([8, 16, 32, 64]), VALUES, VALUES)
def test_an_operators_result_wraps_to_its_width(name, width, old, operand):
    old %= 2**width
    trace = parse(f"0: {name}{width} x {operand} -> {old}")
    assert trace.stored[0] % 2**64 == OPERATORS[name](old, operand) % 2**width


def test_the_width_reaches_every_line_on_its_location():
    lines = ["init x := 257", "0: x := -1", "0: wait x 258 -> ok", "0: notify x 300 -> 300"]
    trace = parse("\n".join([*lines, "0: y := 256", "0: add8 x -1 -> 1", "final x == -2"]))
    assert list(trace.stored) == [255, 0, 300, 256, 0]
    assert list(trace.loaded) == [0, 2, 300, 0, 1]
    assert (trace.initial[0], trace.finals[0].value, list(trace.width)) == (1, 254, [8, 64])
    assert trace.narrowed_lines == {1, 2, 3, 7}


@pytest.mark.parametrize(("typed", "read"), [(255, 255), (-128, 128), (256, 256), (-129, -129)])
def test_a_value_that_was_read_is_wrapped_only_if_it_fits(typed, read):
    assert parse(f"0: x == {typed}\n0: or8 x 0 -> 0").loaded[0] == read


def test_a_compare_exchange_compares_wrapped_values():
    trace = parse("0: cmpxchg8 x 511 1 -> -1\n0: cmpxchg8 x 256 1 -> 256")
    assert list(trace.kind) == [READ | WRITE, READ]


def test_nil_equals_no_number_not_even_a_computed_one():
    smallest = -(2**63)
    trace = parse(
        f"init x := nil\n0: x == NIL\n0: add y 1 -> {smallest}\nfinal y == {smallest + 2}"
    )
    assert trace.nil == trace.initial[0] == trace.loaded[0] == smallest + 3


def test_nil_is_not_wrapped_and_is_not_zero():
    trace = parse("0: xchg8 x nil -> 0\n0: cmpxchg8 x nil 1 -> nil\n0: cmpxchg8 x 0 1 -> nil")
    assert trace.stored[0] == trace.nil
    assert list(trace.kind) == [READ | WRITE, READ | WRITE, READ]


@pytest.mark.parametrize(
    "text",
    [
        "0: add M[0] 1 -> 0\n0: M[1] := 1",
        "0: add32 M[4] 1 -> 0\n0: M[8] := 1\n0: M[3] := 1",
        "0: add x 1 -> 0\n0: add64 x 1 -> 1",
        "init x := 1\ninit x := 1\n0: sync",
        "0: [w] x := 257\n0: [r] add8 x 1 -> 1\nw -> r\nw -> r",
        "0: [w] x := 1\n0: [r] wait x 2 -> not-equal\nw -> r",
        "0: maybe x := 1\n1: sync",
    ],
)
def test_what_is_near_a_fault_is_accepted(text):
    assert len(parse(text)) == text.count(": ")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("0: M[7] := 1\n0: add32 M[4] 1 -> 0", 1, "M[7] within a sized"),
        ("0: add M[0] 1 -> 0\n0: add64 M[0] 1 -> 1\nfinal v7 == 0", 3, "v7 within a sized"),
        ("0: add x 1 -> nil", 1, "found nil"),
        ("init x := 1\ninit x := 2\n0: sync", 2, "another initial value"),
        ("0: maybe x := 1\n0: sync", 2, "after its 'maybe' on line 1"),
        ("0: wait x 0 -> blocked\n0: x == 0", 2, "after its 'blocked' on line 1"),
        ("0: maybe x == 1", 1, "writes nothing"),
        ("0: maybe cmpxchg x 0 1 -> 2", 1, "writes nothing"),
        ("0: maybe x := 1 @ 1:2", 1, "end stamp"),
        ("0: [w] x := 1\n0: [r] y == 1\nw -> r", 3, "another location"),
        ("0: [w] x := 1\n0: [r] x == 2\nw -> r", 3, "another value"),
        ("0: [r] x == 2\ninit -> r", 2, "another value"),
        ("0: [r] wait x 0 -> not-equal\ninit -> r", 2, "another value"),
        ("0: [w] x == 0\n0: [r] x == 0\nw -> r", 3, "writes nothing"),
        ("0: [r] sync\ninit -> r", 2, "reads nothing"),
        ("0: [r] xchg x 0 -> 0\nr -> r", 2, "itself"),
        ("0: [w] x := 0\n0: [r] x == 0\nw -> r\ninit -> r", 4, "second source"),
    ],
)
def test_a_trace_without_a_meaning_is_refused(text, line, cause):
    with pytest.raises(InputError) as error:
        parse(text)
    assert error.value.line == line
    assert cause in error.value.reason
