"""The tokenizer is a shortcut past two libraries, and must agree with them."""

import json
from decimal import Decimal
from fractions import Fraction

import edn_format
from edn_format import Keyword, Symbol
from hypothesis import given, settings
from hypothesis import strategies as st

from mmsat.formats import read_chunks
from mmsat.formats.jepsen import tokens
from mmsat.formats.jepsen.tape import Tape

INTEGERS = st.integers(-3, 3) | st.sampled_from([2**63, -(2**63), 10**19]).flatmap(
    lambda edge: st.integers(edge - 2, edge + 2)
)
STRINGS = st.text('a1 "\\\n\t;,:#{]é😀', max_size=3)
NAMES = st.sampled_from(["a", "b", "a/b", "a-b?", "nils", "-a", "+", "é"])
JSON_SCALARS = st.none() | st.booleans() | INTEGERS | STRINGS | st.sampled_from([0.5, -1e-9, 2.5])
EDN_SCALARS = (
    JSON_SCALARS
    | NAMES.map(Keyword)
    | NAMES.map(Symbol)
    | st.sampled_from([1.0, Decimal("1.5"), Fraction(1, 3)])
)
GAPS = st.sampled_from([" ", ", ", "\n", "\t", ' ; ] "\n', ' #_ [1 "]"] ', " #_#_ a b "])


def nested(scalars, keys):
    def collections(items):
        return st.lists(items, max_size=4) | st.dictionaries(keys, items, max_size=3)

    return st.recursive(scalars, collections, max_leaves=12)


def as_edn(value, gap):
    if isinstance(value, dict):
        return "{" + gap.join(as_edn(each, gap) for item in value.items() for each in item) + "}"
    if isinstance(value, list):
        return "[" + gap.join(as_edn(each, gap) for each in value) + gap + "]"
    return edn_format.dumps(value)


def assert_agrees(tape, token, value, loads):
    """`token` spans what the library reads as `value`, and so does each of its items."""
    assert loads(tape.source(token)) == value
    sort = tape.settle(token)
    if sort in (tokens.MAP, tokens.SEQUENCE):
        items = [each for item in value.items() for each in item] if sort == tokens.MAP else value
        assert tape.number[token] == len(items)
        inner = token + 1
        for item in items:
            assert_agrees(tape, inner, item, loads)
            inner = tape.after[inner]
        assert inner == tape.after[token]
    elif type(value) is int and -(2**63) <= value < 2**63:
        assert (sort, tape.number[token]) == (tokens.INTEGER, value)
    else:
        assert sort == (tokens.NIL if value is None else tokens.NAME)


def check_tape(text, syntax, loads):
    tape = Tape(None, syntax)
    tape.load(text.encode() + b"\n\0", 1, 1)
    assert_agrees(tape, tape.read(0), loads(text), loads)


@settings(max_examples=settings().max_examples // 2)  # the library takes milliseconds for a call
@given(nested(EDN_SCALARS, NAMES.map(Keyword)), GAPS)
def test_edn_is_split_as_the_library_splits_it(value, gap):
    check_tape(as_edn(value, gap), tokens.EDN, edn_format.loads)


@given(nested(JSON_SCALARS, STRINGS), st.sampled_from([None, 0, 2]), st.booleans())
def test_json_is_split_as_the_library_splits_it(value, indent, ascii):
    check_tape(json.dumps(value, indent=indent, ensure_ascii=ascii), tokens.JSON, json.loads)


def assert_equal_where_the_values_are(values, text, format, step):
    data = text.encode()
    [trace] = read_chunks([data[at : at + step] for at in range(0, len(data), step)], "f", format)
    typed = [(type(value), value) for value in values]
    for column in list(trace.stored), list(trace.location):
        assert [column.index(each) for each in column] == [typed.index(each) for each in typed]


@given(st.lists(EDN_SCALARS, min_size=1), GAPS, st.integers(1, 99))
def test_edn_scalars_are_equal_where_the_librarys_are_wherever_a_block_ends(values, gap, step):
    entry = "{:process 0 :type :ok :f :write :value %s}"
    text = gap.join(entry % as_edn([value, value], gap) for value in values)
    assert_equal_where_the_values_are(values, text, "edn", step)


@given(st.lists(st.tuples(JSON_SCALARS, st.booleans()), min_size=1), st.integers(1, 99))
def test_json_scalars_are_equal_where_the_librarys_are_wherever_a_block_ends(rows, step):
    entries = [
        json.dumps({"process": 0, "type": "ok", "f": "write", "value": [v, v]}, ensure_ascii=ascii)
        for v, ascii in rows
    ]
    assert_equal_where_the_values_are([v for v, _ in rows], f"[{','.join(entries)}]", "json", step)
