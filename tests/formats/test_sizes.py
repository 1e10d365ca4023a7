import pickle
import random

import pytest
from corpus import ROOT

from mmsat import Builder, InputError, Trace, parse
from mmsat.formats import read_chunks, write
from mmsat.formats.writer import operation_text, to_text
from mmsat.kinds import READ, WRITE, Dependency
from mmsat.trace.parts import select
from mmsat.trace.preparing import prepare


def atoms(trace):
    return [(each.location, each.loaded if each.stored is None else each.stored) for each in trace]


def columns(trace):
    names = ("kind", "loaded", "stored", "group", "sort", "pin", "dependency_read")
    return [list(getattr(trace, name)) for name in names], [each.location for each in trace]


def test_an_access_is_a_group_of_little_endian_atoms():
    trace = parse("0: M32[4] := 0x11223344\n1: M8[5] == 0x33")
    assert atoms(trace) == [("M8[4]", 0x44), ("M8[5]", 0x33), ("M16[6]", 0x1122), ("M8[5]", 0x33)]
    assert (list(trace.group), list(trace.line)) == ([0, 0, 0, 3], [1, 1, 1, 2])
    assert operation_text(trace, 1) == "M32[4] := 287454020"
    assert columns(pickle.loads(pickle.dumps(trace))) == columns(trace)


def test_one_size_needs_no_groups():
    trace = parse("0: M32[0] := -1\n1: M32[4] == 0\n1: M[0] == -1\n1: x := 1")
    assert atoms(trace) == [("M32[0]", 2**32 - 1), ("M32[4]", 0), ("M32[0]", 2**32 - 1), ("x", 1)]
    assert not len(trace.group)


def test_a_misaligned_access_is_one_for_each_byte():
    trace = parse("0: M16[7] := 0x0102")
    assert (atoms(trace), len(trace.group)) == ([("M8[7]", 2), ("M8[8]", 1)], 0)
    assert to_text(trace) == "0: M16[7] := 258\n"


def test_operators_of_several_widths_overlap():
    trace = parse("0: add32 M[0] 1 -> 255\n1: add8 M[1] 1 -> 1\n1: M[0] == 512")
    assert [each.stored for each in trace][:4] == [0, 1, 0, 2]
    assert to_text(trace) == "0: add M32[0] 1 -> 255\n1: add M8[1] 1 -> 1\n1: M32[0] == 512\n"
    named = parse("0: add8 x 1 -> 0\n0: add16 x 256 -> 1")
    assert atoms(named) == [("x.byte0", 1), ("x.byte0", 1), ("x.byte1", 1)]


def test_a_read_that_does_not_fit_keeps_a_value_that_no_atom_can_hold():
    assert atoms(parse("0: M16[0] == 0x10203\n0: M8[0] := 1"))[1] == ("M8[1]", 0x102)


def test_every_atom_depends_on_every_atom_but_reserves_only_its_own():
    trace = parse("0: [l] M16[0] == 0\n0: M16[0] := 1 rmw=l data=l\n1: M8[0] == 0")
    rows = set(zip(trace.dependency, trace.dependency_read, trace.dependency_event, strict=True))
    data = {(Dependency.DATA, read, event) for read in (0, 1) for event in (2, 3)}
    assert rows == data | {(Dependency.RMW, 0, 2), (Dependency.RMW, 1, 3)}


def test_the_halves_of_a_sized_update_are_two_groups():
    trace = parse("0: [a] M8[0] == 0\n0: { M16[0] == ?; M16[0] := 1 } addr=a")
    made, origins = prepare(trace, 0, True)
    assert (list(origins), list(made.group)) == ([0, 1, 2, 1, 2], [0, 1, 1, 3, 3])
    assert [each.loaded for each in made] == [0, "?", "?", None, None]
    assert list(made.dependency_event) == [1, 2, 3, 3, 4, 4]


def test_what_is_left_of_an_access_is_written_by_its_atoms():
    trace = parse("0: M32[0] := 0x04030201\n1: M8[0] == 1")
    assert to_text(select(trace, [1, 2])) == "0: M8[1] := 2\n0: M16[2] := 1027\n"
    assert list(select(trace, [1, 2, 3]).group) == [0, 0, 2]


@pytest.mark.parametrize("seed", range(30))
def test_random_accesses_keep_their_bytes_and_come_back_whole(seed):
    rng, lines, expected = random.Random(seed), [], []
    for number in range(8):
        size = rng.choice([1, 2, 4, 8, 16])
        address = rng.randrange(32) // (size if rng.random() < 0.8 else 1) * size % 32
        value = rng.getrandbits(8 * size)
        expected.append(dict(enumerate(value.to_bytes(size, "little"), address)))
        value -= 2**64 if size == 8 and value >= 2**63 else 0
        lines.append(f"{number % 2}: M{8 * size}[{address}] {rng.choice([':=', '=='])} {value}\n")
    trace = parse("".join(lines))
    found = [{} for _ in lines]
    for event, each in enumerate(trace):
        size, address = (column[trace.location[event]] for column in trace.layout[1::-1])
        value = (each.loaded if each.stored is None else each.stored) % 2**64
        found[each.line - 1].update(enumerate(value.to_bytes(size, "little"), address))
    assert found == expected
    assert to_text(trace) == "".join(lines)


@pytest.mark.parametrize("format", ["trace", "jsonl"])
def test_everything_sized_is_written_and_read_back(format):
    trace = parse((ROOT / "tests" / "data" / "formats" / "sized.trace").read_text())
    text = "".join(write([trace], format))
    [again] = read_chunks([text.encode()], "f", format)
    assert columns(again) == columns(trace)
    assert "".join(write([again], format)) == text


def test_the_builder_and_arrays_take_sizes():
    builder = Builder()
    builder.write(0, 16, 2**100 + 1, size=16)
    builder.read(1, "M8[16]", 1)
    arrays = Trace.from_arrays(
        kind=[WRITE, READ],
        thread=[0, 1],
        location=[16, 16],
        loaded=[1, 1],
        stored=[1, 1],
        size=[16, 1],
        stored_high=[2**36, 0],
    )
    text = f"0: M128[16] := {2**100 + 1}\n1: M8[16] == 1\n"
    assert to_text(builder.build()) == to_text(arrays) == text
    with pytest.raises(InputError, match="expected an address"):
        builder.read(0, "x", 1, size=4)


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("0: M32[0] := 1\n0: M[2] == 0", 2, "expected it to have a size"),
        ("0: M32[0] := 1\nfinal M[2] == 0", 2, "expected it to have a size"),
        ("0: add32 M16[0] 1 -> 0", 1, "expected one width"),
        ("0: xchg M128[0] 1 -> 0", 1, "more than 64 bits"),
        ("0: { M8[0] == 0; M16[0] := 1 }", 1, "with its size"),
        (f"0: M128[0] := {2**128}", 1, "2\\^128-1"),
        ("0: M8[1] := 0\n0: wait M32[0] 0 -> ok", 2, "one size there"),
        ("0: maybe M16[1] := 0", 1, "misaligned"),
        ("init ?\n0: M8[0] == 256", 2, "a value of 8 bits"),
        ("0: M8[0] := nil", 1, "found nil"),
        ("0: [l] M16[0] == 0\n0: M8[1] := 0\n0: M16[2] := 1 rmw=l", 3, "a read of"),
        ("0: [w] M16[0] := 0\n0: M8[1] := 0\n0: [r] M16[2] == 0\nw -> r", 4, "another location"),
        ("0: M8[0] := 1\n0: begin\n0: x := 1\n0: commit", 2, "with sized accesses"),
    ],
)
def test_what_has_no_meaning_is_refused(text, line, reason):
    with pytest.raises(InputError, match=reason) as caught:
        parse(text)
    assert caught.value.line == line
