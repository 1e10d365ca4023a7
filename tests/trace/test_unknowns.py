import copy

import pytest

from mmsat import Builder, parse
from mmsat.formats import read_chunks, write
from mmsat.formats.writer import to_text
from mmsat.kinds import ACCESS, DIFFERS, READ, WRITE
from mmsat.trace import Event
from mmsat.trace.parts import select
from mmsat.trace.preparing import prepare

OPEN = "init ?\ninit y := 0\n0: x == ?\n0: { y == ?; y := 1 }\n"


def test_an_unrecorded_read_differs_from_a_value_that_nothing_has():
    trace = parse(f"0: x == ?\n0: x := {-(2**63) + 1}\n0: x := nil\n0: {{ x == ?; x := 0 }}")
    assert (trace.kind[0], trace.kind[3]) == (READ | DIFFERS, ACCESS | DIFFERS)
    assert trace.loaded[0] not in {*trace.stored, *trace.initial}
    assert select(trace, [3], relaxed=[3]).kind[0] == WRITE


@pytest.mark.parametrize("format", ["trace", "jsonl"])
def test_question_marks_are_written_and_read_back(format):
    [again] = read_chunks(["".join(write([parse(OPEN)], format)).encode()], "f", format)
    assert to_text(again) == OPEN
    assert list(again.unknown_initial) == [0, 1]


def test_initial_may_be_a_question_mark():
    assert to_text(parse("0: x == 1", initial="?")) == "init ?\n0: x == 1\n"


@pytest.mark.parametrize(
    ("text", "initial"),
    [
        ("0: x := 1\n0: x == ?", 0),
        ("0: x := 1\n0: x := 2\n1: x == 1\n1: x == 2\n1: x == 7\n1: x == 8", 7),
        ("0: x := 1\n1: x == 1\n2: x == 1", 1),
        ("0: y := 1\nfinal x == 4", 4),
        ("0: x := 1\n0: x := 2\n1: x == 1\n2: [r] x == 2\ninit -> r", 2),
        ("0: x := 1\n0: x := 2\n1: x == 1\n1: x == 2", None),
        ("0: x := 1\n1: x == 1\n2: maybe { x == 5; x := 6 }", None),
        ("0: x := 1\n1: x == 1\n2: wait x 1 -> not-equal", None),
    ],
)
def test_an_unknown_initial_value_is_fixed_where_that_loses_nothing(text, initial):
    trace = parse(f"init ?\n{text}")
    made, x = prepare(trace, 0, False).trace, trace.locations.index("x")
    assert (None if any(made.unknown_initial) else made.initial[x]) == initial
    assert (trace.unknown_initial[x], trace.initial[x]) == (1, 0)


def test_a_builder_is_copied_and_built_again():
    builder = Builder()
    builder.init_unknown()
    builder.operate(0, "add", "x", 1, 255, width=8)
    first, twin = builder.build(), copy.copy(builder)
    builder.read(1, "y", "?")
    twin.write("P", "z", None)
    start = "init ?\n0: add8 x 1 -> 255\n"
    assert to_text(first) == start
    assert to_text(builder.build()) == to_text(builder.build()) == f"{start}1: y == ?\n"
    assert to_text(twin.build()) == f"{start}P: z := nil\n"


def test_a_trace_is_a_sequence_of_events():
    trace = parse("0: x == ? acquire @ 1:\nP: fence\n0: { x == nil; x := 2 }")
    assert trace[0] == Event(1, "0", "read", "x", "?", None, "acquire", 1, None)
    assert trace[-1] == Event(3, "0", "rmw", "x", "nil", 2, None, None, None)
    assert [event.op for event in trace] == ["read", "fence", "rmw"]
    with pytest.raises(IndexError):
        trace[3]
