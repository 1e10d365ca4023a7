import pytest
from corpus import ROOT, atomics

from mmsat.errors import InputError
from mmsat.formats import parse, read, read_chunks, write
from mmsat.formats.writer import to_text

SAMPLES = ROOT / "tests" / "data" / "formats"
FENCE = '{"thread": 0, "op": "fence"}'


def outcomes(*lines):
    return list(read_chunks([f"{line}\n".encode() for line in lines], "f.jsonl"))


def test_the_written_form_is_stable():
    text = "".join(write(read(SAMPLES / "sample.trace"), "jsonl"))
    assert text == (SAMPLES / "sample.jsonl").read_text()


def test_every_trace_survives_the_round_trip():
    nils = parse(
        "init x := nil\n0: [r] xchg8 x nil -> nil\ninit -> r\n1: maybe cmpxchg8 x nil 1 -> nil"
    )
    traces = [*read(SAMPLES / "sample.trace"), nils, *[case.trace for case in atomics()]]
    again = read_chunks(map(str.encode, write(traces, "jsonl")), "f.jsonl")
    assert list(map(to_text, again)) == list(map(to_text, traces))


def test_values_may_be_strings_or_whole_floats_and_meta_is_ignored():
    [trace] = outcomes(
        '{"thread": 0, "op": "rmw", "location": 8, "old": "010", "new": "0xFFFFFFFFFFFFFFFF"}',
        "",
        '{"thread": 0, "op": "read", "location": "v8", "value": 3.0, "meta": {"pc": [true]}}',
    )
    assert to_text(trace) == "0: { M[8] == 10; M[8] := -1 }\n0: M[8] == 3\n"
    assert list(trace.line) == [1, 3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"thread": 0, "op": "fence",}', "expected one JSON object to a line"),
        ("[1]", "expected one JSON object to a line"),
        ("[" * 100_000, "deep nesting"),
        ('{"thread": 0, "thread": 1, "op": "fence"}', "repeated field"),
        ('{"thread": 0}', 'expected an "op"'),
        ('{"thread": 0, "op": "build"}', 'expected an "op"'),
        ('{"thread": 0, "op": "fence", "start": 1}', "found 'start', expected a field of fence"),
        ('{"thread": 0, "op": "read", "location": "x"}', "to come with value"),
        ('{"thread": 0, "op": "read", "location": "x", "value": true}', "found True"),
        ('{"thread": 0, "op": "read", "location": "x", "value": 1e17}', "found 1e+17"),
        ('{"thread": 0, "op": "write", "location": "x", "value": 1, "maybe": "no"}', "found 'no'"),
        ('{"thread": [], "op": "fence"}', "expected a thread"),
        ('{"thread": 0, "op": "fence", "label": "init"}', "expected a label"),
        ('{"op": "pin", "source": "init", "read": "r"}', "expected the label of an event"),
        ('{"op": "trace"}', "only as the first line"),
    ],
    ids=lambda text: text[:50],
)
def test_a_bad_line_is_named_and_the_next_trace_is_read(line, cause):
    error, trace = outcomes(FENCE, line, FENCE, '{"op": "check"}', FENCE)
    assert isinstance(error, InputError)
    assert (error.file, error.line, list(trace.line)) == ("f.jsonl", 2, [5])
    assert cause in error.reason


def test_a_later_version_is_refused():
    [error] = outcomes('{"op": "trace", "version": 2}', FENCE)
    assert "expected the format version 1" in error.reason
