"""Marks, kinds of fence, dependencies and reserved pairs, in each way to make a trace."""

import json
import pickle
import random

import numpy
import pytest
from corpus import ROOT, marked

from mmsat.errors import InputError
from mmsat.formats import Builder, parse, read, read_chunks, write
from mmsat.formats.writer import event_text, to_text
from mmsat.kinds import ACCESS, FENCE, READ, WRITE, Dependency, Mark
from mmsat.sorts import NUMBERS, SORTS, Pairing, Sort, word_for
from mmsat.trace import Trace
from mmsat.trace.parts import select

ADDR, DATA, CTRL, RMW = Dependency
SAMPLES = ROOT / "tests" / "data" / "formats"
OPERATIONS = {READ: "x == 0", WRITE: "x := 1", ACCESS: "{ x == 0; x := 1 }", FENCE: "fence"}


def sorts(trace):
    return [SORTS[sort] for sort in trace.sort]


def dependencies(trace):
    return list(zip(trace.dependency, trace.dependency_read, trace.dependency_event, strict=True))


def meaning(trace):
    return list(trace.kind), sorts(trace), sorted(dependencies(trace))


def sample():
    [trace] = read(SAMPLES / "marked.trace")
    return trace


def rewritten(trace, format):
    [again] = read_chunks(map(str.encode, write([trace], format)), "f", format)
    return again


def test_words_become_sorts_and_rows():
    trace = sample()
    assert sorts(trace) == [
        Sort(WRITE),
        Sort(FENCE, Mark.W_W),
        Sort(WRITE, Mark.RELEASE),
        Sort(READ, Mark.ACQUIRE_PC),
        Sort(ACCESS, Mark.ACQ_REL),
        Sort(READ),
        Sort(FENCE, Mark.INSTRUCTION),
        Sort(READ, Mark.ACQUIRE, Pairing.RESERVED),
        Sort(WRITE, Mark.NONE, Pairing.RESERVED),
        Sort(READ, Mark.NONE, Pairing.RESERVED),
        Sort(FENCE, Mark.TSO),
        Sort(READ, Mark.ACQUIRE),
    ]
    assert dependencies(trace) == [
        (ADDR, 3, 5),
        (ADDR, 4, 5),
        (CTRL, 3, 6),
        (DATA, 4, 8),
        (RMW, 7, 8),
    ]
    assert trace.sorts == sum({1 << sort for sort in trace.sort})
    assert meaning(pickle.loads(pickle.dumps(trace))) == meaning(trace)


@pytest.mark.parametrize("kind", OPERATIONS)
@pytest.mark.parametrize("pairing", [Pairing.NONE, Pairing.RESERVED])
def test_a_combination_is_read_exactly_if_it_has_a_sort(kind, pairing):
    for mark in Mark:
        text = f"0: {OPERATIONS[kind]} {word_for(mark) if mark else ''} {'reserved' * pairing}"
        if Sort(kind, mark, pairing) in NUMBERS:
            trace = parse(text)
            for each in (trace, rewritten(trace, "trace"), rewritten(trace, "jsonl")):
                assert sorts(each) == [Sort(kind, mark, pairing)]
        else:
            with pytest.raises(InputError, match=r"^1:\d+: found"):
                parse(text)


@pytest.mark.parametrize(
    ("stated", "kept"),
    [("acquire", "acquire"), ("release", ""), ("acq_rel", "acquire"), ("seq_cst", "seq_cst")],
)
def test_a_failed_compare_exchange_keeps_the_acquiring_part_of_its_mark(stated, kept):
    assert sorts(parse(f"0: cmpxchg x 1 2 -> 0 {stated}")) == sorts(parse(f"0: x == 0 {kept}"))
    assert sorts(parse(f"0: cmpxchg x 0 2 -> 0 {stated}")) == [Sort(ACCESS, Mark[stated.upper()])]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("0: FENCE R , Rw", "0: fence r,rw"),
        ("0: x == 0 Acquire_PC# soon", "0: x == 0 acquire_pc"),
        ("0: x == 0 ADDR = 1 , b\tctrl=b", "0: x == 0 addr=1,b ctrl=b"),
        ("0: x == 0 addr=1 addr=b acquire", "0: x == 0 acquire addr=1,b"),
        ("0: x := 1 reserved rmw=b", "0: x := 1 rmw=b"),
        ("0: x := 1 data=1 1: x == 1 acquire@1:2", "0: x := 1 data=1\n1: x == 1 acquire @ 1:2"),
        ("0: W(x)1 release := 1", "0: x := 1\n0: release := 1"),
    ],
)
def test_case_spaces_and_the_order_of_words_change_nothing(typed, clean):
    start = "0: [1] y == 0\n0: [b] x == 0\n"
    assert to_text(parse(start + typed)) == to_text(parse(start + clean))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0: x == 0 aquire", "5:11: found 'aquire', expected a mark such as"),
        ("0: x == 0 acquire_sc", "5:11: found 'acquire_sc', expected a mark such as"),
        ("0: x == 0 xacquire_pc", "5:11: found 'xacquire_pc', expected a mark such as"),
        ("0: fence io,io", "5:10: found 'io', expected a kind of fence"),
        ("0: fence r", "5:11: found the end of the line, expected ','"),
        ("0: fence r,x", "5:12: found 'x', expected 'r', 'w' or 'rw'"),
        ("0: x := 1 acquire release", "5:19: found 'release', expected only one mark"),
        ("0: x := 1 @ 1:2 release", "5:17: found 'release', expected the end of the line"),
        ("0: x := 1 tso", "5:1: found 'tso' on a write, expected no mark or one of 'acquire', "),
        ("0: cmpxchg x 1 2 -> 0 plain", "5:1: found 'plain' on a read-modify-write"),
        ("0: cmpxchg x 1 2 -> 0 reserved", "5:1: found 'reserved' on a read-modify-write"),
        ("0: wait x 0 -> ok acquire", "5:1: found 'acquire' on a wait, expected no mark"),
        ("0: notify x 1 -> 0 release", "5:1: found 'release' on a notify, expected no mark"),
        ("0: x := 1 plain rmw=r", "5:1: found 'plain' on a reserved write"),
        ("0: x == 0 addr", "5:15: found the end of the line, expected '='"),
        ("0: x == 0 addr=r,", "5:18: found the end of the line, expected the label of an earl"),
        ("0: x == 0 addr=z\n0: [z] x == 0", "5:16: found 'z', expected the label of an earlier"),
        ("0: [z] x == 0 addr=z", "5:1: found 'addr' from line 5, expected an earlier read of"),
        ("0: x == 0 ctrl=w", "5:1: found 'ctrl' from line 2, expected an earlier read of thread 0"),
        ("1: x == 0 addr=r", "5:1: found 'addr' from line 1, expected an earlier read of thread 1"),
        ("0: fence addr=r", "5:1: found 'addr' on a fence"),
        ("0: x == 0 data=r", "5:1: found 'data' on an event that writes nothing"),
        ("0: cmpxchg x 1 2 -> 0 data=r", "5:1: found 'data' on an event that writes nothing"),
        ("0: x == 0 rmw=r", "5:1: found 'rmw' on a read, expected it on a write"),
        ("0: add x 1 -> 0 rmw=r", "5:1: found 'rmw' on a read-modify-write"),
        ("0: y := 1 rmw=r", "5:1: found 'rmw' from line 1, expected a read of y"),
        ("0: x := 1 rmw=u", "5:1: found 'rmw' from line 3, expected a read of x"),
        ("0: x := 1 rmw=c", "5:1: found 'rmw' from line 4, expected a read of x"),
        ("0: x := 1 rmw=r\n0: x := 2 rmw=r", "6:1: found 'rmw' from line 1, expected a read after"),
        ("0: [s] x == 0\n0: x := 1 rmw=r,s", "6:1: found 'rmw' from line 5, expected a read after"),
        ("0: [s] x == 0\n0: x := 1 rmw=r\n0: x := 2 rmw=s", "7:1: found 'rmw' from line 5, exp"),
        ("0: [s] x == 0\n0: x := 1 rmw=s\n0: x := 2 rmw=r", "7:1: found 'rmw' from line 1, exp"),
    ],
)
def test_what_has_no_meaning_is_refused(text, message):
    start = "0: [r] x == 0\n0: [w] x := 1\n0: [u] add x 1 -> 1\n0: [c] cmpxchg x 0 1 -> 2\n"
    with pytest.raises(InputError) as error:
        parse(start + text)
    assert str(error.value).startswith(message)


def test_reservations_of_other_threads_and_locations_may_overlap():
    reads = "0: [a] x == 0\n0: [b] y == 0\n1: [c] x == 0\n"
    trace = parse(reads + "0: x := 1 rmw=a\n0: y := 1 rmw=b\n1: x := 2 rmw=c")
    assert dependencies(trace) == [(RMW, 0, 3), (RMW, 1, 4), (RMW, 2, 5)]


def test_marks_outlast_the_growth_of_the_columns():
    trace = parse("0: [a] x == 0\n" + "0: M[1] := 1\n0: x == 0 acquire addr=a\n" * 20_000)
    assert sorts(trace)[1:] == [Sort(WRITE), Sort(READ, Mark.ACQUIRE)] * 20_000
    assert dependencies(trace) == [(ADDR, 0, event) for event in range(2, 40_001, 2)]


def test_the_written_forms_are_stable():
    assert "".join(write([sample()], "jsonl")) == (SAMPLES / "marked.jsonl").read_text()
    assert to_text(select(sample(), range(3, 10))).splitlines()[1:] == [
        "1: [e0] y == 1 acquire_pc",
        "1: [e1] { z == 0; z := 1 } acq_rel",
        "1: x == 1 addr=e0,e1",
        "1: fence i ctrl=e0",
        "1: [e4] z == 1 acquire",
        "1: z := 2 data=e1 rmw=e4",
        "2: z == 2 reserved",
    ]


def test_for_people_a_dependency_names_a_line():
    assert event_text(sample(), 8) == "1: z := 2 data=line6 rmw=line9"


def test_either_end_of_a_pair_is_written_as_reserved_when_alone():
    pair = parse("0: [l] x == 0\n0: x := 1 release rmw=l")
    assert to_text(select(pair, [0])) == "0: x == 0 reserved\n"
    assert to_text(select(pair, [1])) == "0: x := 1 release reserved\n"


@pytest.mark.parametrize("format", ["trace", "jsonl"])
def test_traces_and_their_parts_survive_the_round_trip(format):
    rng = random.Random(0)
    for trace in [sample(), *(case.trace for case in marked())]:
        events = range(trace.size)
        part = select(trace, rng.sample(events, 3), relaxed=rng.sample(events, 1))
        for each in (trace, part):
            assert meaning(rewritten(each, format)) == meaning(each)


def json_outcome(**fields):
    first = {"thread": 0, "op": "read", "location": "x", "value": 0, "label": 1}
    second = {"thread": 0, "op": "write", "location": "x", "value": 1, **fields}
    [outcome] = read_chunks([f"{json.dumps(first)}\n{json.dumps(second)}\n".encode()], "f.jsonl")
    return outcome


def test_json_takes_a_label_or_a_list_and_null_for_none():
    trace = json_outcome(mark="Release", addr=[1.0], data=1.0, ctrl=None, rmw=1, reserved=False)
    assert to_text(trace) == "0: [e0] x == 0\n0: x := 1 release addr=e0 data=e0 rmw=e0\n"
    assert to_text(json_outcome(mark=None, addr=[])) == "0: x == 0\n0: x := 1\n"


@pytest.mark.parametrize(
    "fields",
    [
        {"mark": "strong"},
        {"mark": 2},
        {"mark": "r,rw"},
        {"reserved": "no"},
        {"addr": "1"},
        {"addr": [True]},
        {"addr": [[1]]},
        {"addr": 2, "label": 2},
        {"address": 1},
    ],
    ids=str,
)
def test_json_refuses_what_text_would(fields):
    assert str(json_outcome(**fields)).startswith("f.jsonl:2:1: found")


def test_the_builder_takes_words_as_keywords():
    builder = Builder("marks and dependencies")
    builder.write(0, "x", 1)
    builder.fence(0, mark="w,w")
    builder.write(0, "y", 1, 3, 4, mark="release")
    a = builder.read(1, "y", 1, mark="acquire_pc")
    b = builder.rmw(1, "z", 0, 1, mark="acq_rel")
    builder.read(1, "x", 1, addr=numpy.array([a, b]))
    builder.fence(1, mark="i", ctrl=a)
    builder.write(1, "z", 2, data=b, rmw=builder.read(1, "z", 1, mark="acquire"))
    for bad in ({"mark": "strong"}, {"addr": [a, 9]}, {"ctrl": "a"}):
        with pytest.raises(InputError):
            builder.read(2, "z", 2, **bad)
    with pytest.raises(TypeError, match="address"):
        builder.read(2, "z", 2, address=a)
    builder.read(2, "z", 2, reserved=True)
    builder.fence(2, mark="tso")
    builder.cmpxchg(2, "x", 0, 2, 1, mark="acq_rel")
    assert to_text(builder.build()) == to_text(sample())


def columns(trace):
    names = ("kind", "thread", "location", "loaded", "stored")
    return {name: numpy.asarray(getattr(trace, name)) for name in names}


def test_arrays_take_dependencies_in_any_order():
    for trace in [sample(), *(case.trace for case in marked()[::10])]:
        again = Trace.from_arrays(
            **columns(trace),
            mark=[sort.mark for sort in sorts(trace)],
            reserved=[sort.pairing is Pairing.RESERVED for sort in sorts(trace)],
            dependencies=dependencies(trace)[::-1],
        )
        assert meaning(again) == meaning(trace)
        assert list(again.dependency_event) == list(trace.dependency_event)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"mark": [0, 31]}, "index 1: found the mark 31"),
        ({"mark": [-1, 0]}, "index 0: found the mark -1"),
        ({"mark": [0, Mark.TSO]}, "index 1: found 'tso' on a write"),
        ({"dependencies": [ADDR, 0, 1]}, "found the shape (3,) for dependencies"),
        ({"dependencies": [(ADDR, 0, 1), (ADDR, 0)]}, "found rows of several lengths"),
        ({"dependencies": [(0.5, 0, 1)]}, "found float64 in dependencies"),
        ({"dependencies": [(4, 0, 1)]}, "found (4, 0, 1) in dependencies"),
        ({"dependencies": [(ADDR, -1, 1)]}, "found (0, -1, 1) in dependencies"),
        ({"dependencies": [(ADDR, 0, 2)]}, "found (0, 0, 2) in dependencies"),
        ({"dependencies": [(ADDR, 1, 0)]}, "index 0: found 'addr' from line 2"),
    ],
)
def test_arrays_are_checked(given, message):
    with pytest.raises(InputError) as error:
        Trace.from_arrays(**columns(parse("0: x == 0\n0: x := 1")), **given)
    assert str(error.value).startswith(message)
