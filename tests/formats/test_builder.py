import numpy
import pytest
from corpus import ROOT

from mmsat.errors import InputError
from mmsat.formats import Builder, read
from mmsat.formats.writer import to_text


def test_calls_make_the_same_trace_as_text():
    builder = Builder("every sort of line")
    builder.init("y", 5)
    builder.write(0, "x", 1)
    builder.read("0", "y", numpy.uint8(5))
    builder.write("P1", "M[0x10]", 2**64 - 1, begin=100, end=110)
    builder.rmw("P1", "x", 1, 2)
    builder.fence("P1")
    builder.pin(builder.write(2, "x", 1), builder.read(3, "x", 1))
    builder.operate(4, "add", "n", 1, old=0, width=32)
    builder.cmpxchg(4, "lock", 0, 1, old=0, width=32)
    builder.wait(4, "lock", 1, "ok")
    builder.notify(5, "lock", 1, woke=1)
    builder.write(6, "x", None, begin=300, maybe=True)
    builder.final("x", 2)
    assert to_text(builder.build()) == to_text(next(read(ROOT / "tests/data/formats/sample.trace")))


def test_calls_are_labelled_in_turn_unless_the_line_is_set():
    builder = Builder()
    builder.write(0, 16, 1)
    builder.read(0, "v16", 1)
    builder.line = 40
    builder.read(0, "M[0x10]", 1)
    trace = builder.build()
    assert (list(trace.line), trace.locations) == ([1, 2, 40], ["M[16]"])


@pytest.mark.parametrize(
    "call",
    [
        lambda b: b.write(0, "x", 2**64),
        lambda b: b.write(0, "x", 10**5000),
        lambda b: b.write(0, "x", 1.5),
        lambda b: b.write(-1, "x", 1),
        lambda b: b.write("a b", "x", 1),
        lambda b: b.write(0, "x\n0: y", 1),
        lambda b: b.write(0, "", 1),
        lambda b: b.write(0, None, 1),
        lambda b: b.fence(0, begin=2, end=1),
        lambda b: b.operate(0, "cmpxchg", "x", 1, 0),
        lambda b: b.operate(0, "add", "x", 1, 0, width=12),
        lambda b: b.wait(0, "x", 1, "done"),
        lambda b: b.notify(0, "x", 1, -1),
        lambda b: b.pin(0, 1),
    ],
)
def test_a_bad_call_is_refused_and_adds_no_event(call):
    builder = Builder()
    builder.fence(0)
    with pytest.raises(InputError, match=r"^2:1: found .*, expected"):
        call(builder)
    assert to_text(builder.build()) == "0: sync\n"


def test_an_empty_trace_is_refused_unless_allowed():
    with pytest.raises(InputError, match="empty"):
        Builder().build()
    assert len(Builder().build(allow_empty=True)) == 0


def test_a_built_trace_can_not_be_changed_through_its_builder():
    builder = Builder()
    builder.fence(0)
    trace = builder.build()
    builder.write(1, "x", 1)
    assert (trace.size, trace.threads, trace.locations) == (1, ["0"], [])
