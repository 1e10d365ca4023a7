import pytest

from mmsat.formats import parse
from mmsat.formats.writer import to_text
from mmsat.trace.parts import select

TRACE = parse("""init y := 5
0: [w] x := 1 @ 1:2
1: y == 5
1: [r] add8 x 255 -> 1
w -> r
final x == 0
final y == 5
""")


def test_everything_selected_is_the_same_trace():
    assert to_text(select(TRACE, [2, 0, 1, 2])) == to_text(TRACE)


def test_labels_numbering_and_pins_are_kept():
    part = select(TRACE, [0, 2], finals=TRACE.finals[:1])
    assert (list(part.line), list(part.thread), part.locations) == ([2, 4], [0, 1], ["y", "x"])
    assert (list(part.pin), part.pin_lines) == ([-2, 0], {1: 5})
    assert "y" not in to_text(part)


def test_a_pin_without_a_line_is_kept():
    trace = parse("0: [r] x == 0\ninit -> r")
    trace.pin_lines = {}
    assert list(select(trace, [0]).pin) == [-1]


def test_a_pin_goes_with_its_source():
    assert len(select(TRACE, [1, 2]).pin) == 0


def test_a_relaxed_read_modify_write_is_its_write():
    part = select(TRACE, [0, 2], relaxed=[2], finals=())
    assert to_text(part) == "0: x := 1 @ 1:2\n1: x := 0\n"


@pytest.mark.parametrize("event", [-1, 3])
def test_an_event_outside_the_trace_is_refused(event):
    with pytest.raises(IndexError):
        select(TRACE, [event])
