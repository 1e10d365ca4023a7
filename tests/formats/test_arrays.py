import numpy
import pytest

from mmsat.errors import InputError
from mmsat.formats.writer import to_text
from mmsat.kinds import FENCE, NO_END, NO_SOURCE, NOTIFY, READ, UNCERTAIN, WRITE, Operator
from mmsat.trace import Trace

COLUMNS = {
    "kind": [WRITE, FENCE, READ | WRITE],
    "thread": [70, 70, 3],
    "location": [4096, -1, 4096],
    "loaded": [9, 9, 1],
    "stored": [1, 9, 2],
}
TEXT = "70: M[4096] := 1\n70: sync\n3: { M[4096] == 1; M[4096] := 2 }\n"


@pytest.mark.parametrize("dtype", ["int16", "int64", ">i4", "uint64"])
def test_columns_of_any_integer_type_and_stride_are_read(dtype):
    strided = {key: numpy.repeat(rows, 2).astype(dtype)[::2] for key, rows in COLUMNS.items()}
    trace = Trace.from_arrays(**strided)
    assert to_text(trace) == TEXT
    assert (list(trace.line), list(trace.loaded)) == ([1, 2, 3], [0, 0, 1])


def test_the_optional_columns_follow_the_rules_of_text():
    trace = Trace.from_arrays(
        **COLUMNS,
        begin=[1, 2, 3],
        pin=[NO_SOURCE, NO_SOURCE, 0],
        operator=[0, 0, Operator.ADD],
        operand=[0, 0, 511],
        width=[0, 0, 8],
        initial={4096: 260},
        finals={4096: 0},
        name="rows",
    )
    assert to_text(trace).splitlines() == [
        "# rows",
        "init M[4096] := 4",
        "70: [e0] M[4096] := 1 @ 1:",
        "70: sync @ 2:",
        "3: [e2] add8 M[4096] 255 -> 1 @ 3:",
        "e0 -> e2",
        "final M[4096] == 0",
    ]


TRANSACTIONS = {
    "kind": [READ, WRITE, WRITE, READ | UNCERTAIN, WRITE | UNCERTAIN],
    "thread": [0, 1, 0, 0, 0],
    **dict.fromkeys(["location", "loaded", "stored"], (0, 1, 2, 3, 4)),
    "transaction": [7, 7, 7, 5, 5],
    "aborted": [False, True, False, False, False],
    "begin": [1, 2, 1, 5, 5],
    "end": [4, 3, 4, NO_END, NO_END],
}


def test_a_run_of_one_number_in_a_thread_is_a_transaction():
    assert to_text(Trace.from_arrays(**TRANSACTIONS)).splitlines() == [
        *("0: begin @ 1:", "0: M[0] == 0", "1: begin @ 2:", "1: M[1] := 1", "1: abort @ :3"),
        *("0: M[2] := 2", "0: commit @ :4"),
        *("0: begin @ 5:", "0: M[3] == 3", "0: M[4] := 4", "0: maybe commit"),
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"begin": [1, 2, 2, 5, 5]}, "index 2: found other stamps than at index 0"),
        ({"aborted": [0, 0, 1, 0, 0]}, "index 2: found another outcome than at index 0"),
        ({"end": [4, 3, 4, 6, 6]}, "index 3: found an end stamp"),
        ({"transaction": [7, 7, 7, 5, 6]}, "index 4: found more of thread 0"),
        ({"transaction": None}, "found aborted alone"),
        ({"transaction": None, "aborted": None}, "index 3: .* writes nothing"),
    ],
)
def test_the_rows_of_a_transaction_must_agree(changes, message):
    with pytest.raises(InputError, match=message):
        Trace.from_arrays(**TRANSACTIONS | changes)


def test_long_columns_stay_aligned():
    rows = numpy.arange(20_000)
    ones = numpy.ones_like(rows)
    columns = dict.fromkeys(["location", "loaded", "stored", "begin", "operand"], rows)
    trace = Trace.from_arrays(**columns, kind=3 * ones, thread=ones, operator=Operator.ADD * ones)
    assert list(trace.stored) == list(2 * rows)
    assert list(trace.begin) == list(trace.location) == list(rows)
    assert list(trace.line) == list(rows + 1)


def test_changing_the_arrays_afterwards_changes_nothing():
    arrays = {key: numpy.array(rows) for key, rows in COLUMNS.items()}
    trace = Trace.from_arrays(**arrays)
    for array in arrays.values():
        array[:] = 99
    assert to_text(trace) == TEXT


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": [WRITE, 0, READ]}, "index 1: found the kind 0"),
        ({"kind": [WRITE, 256 + READ, READ]}, "index 1: found the kind 257"),
        ({"kind": [WRITE, FENCE | UNCERTAIN, READ]}, "index 1: found the kind 12"),
        ({"kind": [WRITE | UNCERTAIN, FENCE, READ]}, "index 1: found an event of thread 70"),
        ({"kind": [NOTIFY | FENCE] * 3, "loaded": [0, -1, 0]}, "index 1: found -1"),
        ({"thread": [0, 0]}, "found the shape (2,) for thread"),
        ({"thread": None}, "found the shape () for thread"),
        ({"kind": [[1], [1], [1]]}, "found the shape (3, 1) for kind"),
        ({"stored": [1.0, 2.0, 3.0]}, "found float64 in stored"),
        ({"begin": numpy.full(3, 2**63, "uint64")}, "found 9223372036854775808 in begin"),
        ({"begin": [1, 2, 3], "end": [1, 1, 3]}, "index 1: found the end stamp 1"),
        ({"pin": [NO_SOURCE, NO_SOURCE, 3]}, "index 2: found the pin 3"),
        ({"pin": [NO_SOURCE, NO_SOURCE, 1]}, "index 2: found a pin from line 2"),
        ({"operator": [0, 0, 1]}, "expected operator and operand together"),
        ({"operator": [1, 0, 0], "operand": [0, 0, 0]}, "index 0: found the operator 1"),
        ({"operator": [0, 0, 8], "operand": [0, 0, 0]}, "index 2: found the operator 8"),
        ({"operator": [0, 0, 1], "operand": [0, 0, 0], "width": [0, 0, 7]}, "index 2: found 7"),
        ({key: [] for key in COLUMNS}, "found an empty trace"),
    ],
)
def test_bad_columns_are_refused(change, message):
    with pytest.raises(InputError) as error:
        Trace.from_arrays(**COLUMNS | change)
    assert str(error.value).startswith(message)
