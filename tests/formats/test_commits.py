import gzip
import pickle
import random
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from commands import command, write
from corpus import ROOT

import mmsat
from mmsat import InputError, check, read
from mmsat.campaign import check_files
from mmsat.formats import read_chunks
from mmsat.formats.writer import to_text
from mmsat.kinds import Dependency
from mmsat.riscv import OPCODES, REGISTERS, flow
from mmsat.riscv.decoding import decode
from mmsat.sorts import RELAYS

DATA = ROOT / "tests" / "data"
SAMPLE = (DATA / "formats" / "sample.commits").read_text()
X, Y = 0x1000, 0x2000


def encode(text):
    """A mnemonic and `rd`, `rs1`, `rs2` and `rs3`; or a word."""
    name, *registers = text.split()
    if name.startswith("0x"):
        return int(name, 16)
    bare = re.sub(r"\.(aq|rl|aqrl)$", "", name)
    word = OPCODES[bare].match | name.endswith(("aq", "aqrl")) << 26 | name.endswith("rl") << 25
    for register, at in zip(registers, (7, 15, 20, 27), strict=False):
        word |= REGISTERS[register] % 32 << at
    return word


def log(*rows, xlen=64):
    """Rows are `hart: instruction; effects`, with `x5=1`, `@1` and `@1=0x01` as short forms."""
    lines = []
    for number, row in enumerate(rows):
        hart, instruction, effects = re.fullmatch(r"(\d+): ([^;]*);?(.*)", row).groups()
        wide = f"#0{xlen // 4 + 2}x"
        effects = re.sub(r"@(\w+)=?", lambda m, w=wide: f"mem {int(m[1], 0):{w}} ", effects)
        effects = re.sub(r"=(-?\w+)", lambda m, w=wide: f" {int(m[1], 0) % 2**xlen:{w}}", effects)
        pc = 0x80000000 + 4 * number
        lines.append(f"core {hart:>3}: 3 {pc:{wide}} ({encode(instruction):#010x}){effects}\n")
    return "".join(lines)


def parse(text, **options):
    [trace] = read_chunks([text.encode()], "run.commits", **options)
    if isinstance(trace, InputError):
        raise trace
    return trace


def verdict(text, **options):
    return check(parse(text, **options)).verdict


def accesses(*rows, xlen=64, **options):
    """Each event's line, without its thread, label or comment."""
    lines = to_text(parse(log(*rows, xlen=xlen), **options)).splitlines()
    return [m[1].strip() for line in lines if (m := re.match(r"\d+: (?:\[\w+\] )?([^#]*)", line))]


PUBLISH = (f"0: lw t0 a0; x5=0 @{Y}", f"0: sw x0 a0 a1; @{X}=0x00000001")
PUBLISH += ("0: 0x0110000f", f"0: sw x0 a0 a1; @{Y}=0x00000001")
FLAG, STALE = f"1: lw t0 a0; x5=1 @{Y}", f"1: lw t2 t1; x7=2 @{X}"


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ([], "consistent"),
        (["1: 0x0220000f"], "inconsistent"),  # fence r,r
        (["1: 0x0110000f"], "consistent"),  # fence w,w
        (["1: 0x0cc0000f"], "consistent"),  # fence io,io
        (["1: fence.tso"], "inconsistent"),
        (["1: beq x0 t0 x0", "1: fence.i"], "consistent"),
        (["1: xor t1 t0 t0; x6=0"], "inconsistent"),
        (["1: 0x8316; x6=1"], "inconsistent"),  # c.mv t1, t0
        (["1: 0x20a2a333; x6=0"], "inconsistent"),  # sh1add t1, t0, a0
        (["1: xor t1 t0 t0; x6=0", "1: lui t1; x6=0"], "consistent"),
        (["1: xor t1 t0 t0; x6=0", "1: 0x0000030b; x6=0"], "consistent"),  # a custom instruction
        (["1: add x0 t0 t0", "1: add t1 x0 x0; x6=0"], "consistent"),
        (["1: fcvt.s.w f1 t0; f1=0", "1: 0x00102373; x6=0"], "inconsistent"),  # frflags t1
        (["1: 0x34029073", "1: 0x34002373; x6=0"], "consistent"),  # through mscratch
    ],
)
def test_message_passing_needs_a_fence_or_a_dependency(between, expected):
    assert verdict(log(*PUBLISH, FLAG, *between, STALE)) == expected


@pytest.mark.parametrize(
    ("row", "xlen", "expected"),
    [
        ("lb t0 a0; x5=-2 @16", 64, r"M8\[0x10\] == (254|0xfe)"),
        ("lhu t0 a0; x5=0x8001 @16", 32, r"M16\[0x10\] == (32769|0x8001)"),
        ("lw t0 a0; x5=-1 @16", 32, r"M32\[0x10\] == (4294967295|0xffffffff)"),
        ("flw f1 a0; f1 0xffffffff00000007 @16", 32, r"M32\[0x10\] == (0x)?7"),
        ("flw f1 a0; f1 0x00000007 @16", 32, r"M32\[0x10\] == (0x)?7"),
        ("fld f1 a0; f1 0x0000000100000000 @16", 64, r"M64\[0x10\] == (4294967296|0x100000000)"),
        ("0x6108; x10=7 @16", 64, r"M64\[0x10\] == (0x)?7"),  # c.ld
        ("0x6108; f10 0x00000007 @16", 32, r"M32\[0x10\] == (0x)?7"),  # c.flw
        ("lw x0 a0; @16", 64, r"M32\[0x10\] == \?"),
        ("sb x0 a0 a1; @16=0x7", 64, r"M8\[0x10\] := (0x)?7"),
        ("lw t0 a0; x 5=7 @16", 64, r"M32\[0x10\] == (0x)?7"),
        ("amoor.w.aq x0 a0 a1; @16 @16=0x00000007", 64, r"\{ .* == \?; .* := (0x)?7 \} acquire"),
        ("lr.w.aqrl t0 a0; x5=7 @16", 64, r".* == (0x)?7 acq_rel reserved"),
    ],
)
def test_an_access_has_its_size_and_its_bytes(row, xlen, expected):
    [access] = accesses(f"0: {row}", xlen=xlen)
    assert re.fullmatch(expected, access)


def test_a_failed_sc_writes_nothing_and_one_that_succeeds_is_atomic():
    reserve, other = "0: lr.w t0 a0; x5=0 @16", "1: amoadd.w t0 a0 a1; x5=0 @16 @16=0x00000002"
    assert len(accesses(reserve, "0: sc.w t1 a0 a1; x6=1")) == 1
    assert verdict(log(reserve, other, "0: sw x0 a0 a1; @16=0x00000001")) == "consistent"
    assert verdict(log(reserve, other, "0: sc.w t1 a0 a1; x6=0 @16=0x00000001")) == "inconsistent"


@pytest.mark.parametrize(("xlen", "expected"), [(32, "consistent"), (64, "inconsistent")])
def test_a_double_may_tear_on_rv32_alone(xlen, expected):
    stores = [f"0: fsd x0 a0 f1; @{X}=0x{byte * 8}" for byte in ("11", "22")]
    start = f"0: fld f1 a0; f1 0x{0:016} @{X}"
    text = log(start, *stores, f"1: fld f2 a0; f2 0x2222222222221122 @{X}", xlen=xlen)
    assert verdict(text) == expected
    assert check(mmsat.parse(to_text(parse(text))), "rvwmo").verdict == expected


@pytest.mark.parametrize("value", ["0000000000000001", "0100000000000000"])
@pytest.mark.parametrize(("source", "expected"), [("f2", "inconsistent"), ("f3", "consistent")])
def test_each_byte_of_a_double_starts_a_dependency(value, source, expected):
    before = (f"0: fld f1 a0; f1 0x{0:016} @{Y}", f"0: sw x0 a0 a1; @{X}=0x00000002")
    publish = (*PUBLISH[1:3], f"0: fsd x0 a0 f1; @{Y}=0x{value}")
    reader = (f"1: fld f2 a0; f2 0x{value} @{Y}", f"1: fcvt.w.d t1 {source}; x6=0", STALE)
    result = check(parse(log(*before, *publish, *reader, xlen=32)))
    assert result.verdict == expected


def test_a_stale_double_on_rv32_is_quoted_by_one_of_its_bytes():
    stores = [f"0: fsd x0 a0 f1; @{X}=0x{byte * 8}" for byte in ("11", "22")]
    result = check(parse(log(*stores, f"0: fld f2 a0; f2 0x{'11' * 8} @{X}", xlen=32)))
    assert str(result).count("# hart 0") == len(result.blame)


def test_arithmetic_that_writes_another_register_is_refused():
    """Under Zfinx, t0 would otherwise go on depending on the load."""
    with pytest.raises(InputError, match=r"other registers with fadd\.s"):
        parse(log(FLAG, "1: fadd.s f5 f6 f7; x5=0"))


def test_memory_starts_unknown_but_fixed():
    first = "0: lw t0 a0; x5=0x1234 @16"
    assert verdict(log(first, "1: lbu t0 a0; x5=0x12 @17")) == "consistent"
    assert verdict(log(first, "1: lbu t0 a0; x5=0x13 @17")) == "inconsistent"
    assert verdict(log(first), initial=0) == "inconsistent"


def random_program(rng):
    x = ["x0", "t0", "t1", "t2", "a0", "a1", "a2"]
    for at in range(150):
        (a, b, c), (f, g, h) = rng.choices(x, k=3), rng.choices(["f0", "f1", "f2"], k=3)
        result, word = f"x{REGISTERS[a]}=0" * (a != "x0"), f"@{8 * at}"
        yield "0: " + rng.choice(
            [
                *[f"lw {a} {b}; {result} {word}", f"add {a} {a} {c}; {result}"] * 4,
                f"fld {f} {b}; {f}=0 {word}",
                f"sw x0 {b} {c}; {word}=0x00000000",
                f"fsw x0 {b} {f}; {word}=0x00000000",
                f"amoadd.w {a} {b} {c}; {result} {word} {word}=0x00000000",
                f"bne x0 {b} {c}",
                f"jalr {a} {b}; {result}",
                f"fmadd.d {f} {g} {h} {f}; {f}=0",
                f"{encode(f'csrrw {a} {b} x3'):#x}; {result}",  # fcsr
            ]
        )


def plain_dependencies(rows):
    """By line and kind, from a set of lines for each register."""
    on, found = defaultdict(set), {}
    for line, row in enumerate(rows, 1):
        paths = flow(decode(encode(row[3:].partition(";")[0]), 64))
        if "@" in row:
            sets = on[paths.address], on[paths.data], on["branches"]
            found |= {(line, kind): set(each) for kind, each in enumerate(sets)}
            on[paths.result] = {line} if paths.result else set()
        on["branches"].update(*(on[each] for each in paths.control))
        on |= {to: set().union(*(on[each] for each in by)) for to, by in paths.carried}
    return found


def test_relays_and_pruning_keep_exactly_the_manuals_dependencies():
    rng, relays = random.Random(1), 0
    for _ in range(30):
        rows = list(random_program(rng))
        trace, stands_for, found = parse(log(*rows)), defaultdict(set), defaultdict(set)
        columns = trace.dependency, trace.dependency_read, trace.dependency_event
        for kind, source, event in zip(*columns, strict=True):
            lines = stands_for.get(source, {trace.line[source]})
            if RELAYS >> trace.sort[event] & 1:
                stands_for[event] |= lines
            else:
                later = range(trace.line[event], len(rows) + 1)
                for line in later if kind == Dependency.CTRL else later[:1]:
                    found[line, kind] |= lines
        expected = plain_dependencies(rows)
        assert {key: found[key] for key in expected} == expected
        relays += len(stands_for)
    assert relays > 20


def test_a_long_sum_takes_dependencies_in_proportion():
    rows = ["0: lw t0 a0; x5=0 @16", "0: add t1 t1 t0; x6=0", "0: sw x0 a0 t1; @32=0x00000000"]
    assert len(parse(log(*rows * 1000)).dependency) < 5000


def test_the_wording_has_each_instruction_and_those_that_carry_a_dependency():
    between = ["1: xor t3 t0 t0; x28=0", "1: addi t4 t0; x29=1", "0: add t1 t0 t0; x6=0"]
    between += ["1: add t1 a0 t3; x6=0", "1: bne x0 t4 x0"]
    trace = pickle.loads(pickle.dumps(parse(log(*PUBLISH, FLAG, *between, STALE))))
    assert trace.wording.comment(trace.size - 1) == "hart 1, pc 0x80000028: lw t2, 0(t1)"
    assert trace.wording.carriers(5, 11, Dependency.ADDR) == [
        (6, "hart 1, pc 0x80000014: xor t3, t0, t0"),
        (9, "hart 1, pc 0x80000020: add t1, a0, t3"),
    ]
    assert [line for line, _ in trace.wording.carriers(5, 11, Dependency.CTRL)] == [7, 10]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["0x02056087; e32 m1 l4 v1 0x0 @16"], r"vle32.v \(vectors\)"),
        (["0x0015200f"], r"cbo.clean \(cache blocks\)"),
        (["0x0000000b; @16"], "the instruction 0xb, which touches memory"),
        (["0x18051073; c384_satp=0x8000000000080000"], "turns on address translation"),
        (["0x18051073"], "may turn on address translation"),
        (["add t0 t0 t0; x5=0 @16"], "'mem' with add"),
        (["lw t0 a0; x5=0"], "expected 'mem ADDRESS'"),
        (["lw t0 a0; @16"], r"expected a value for x5 \(t0\)"),
        (["lw t0 a0; x5=0x80000000 @16"], "32 bits, sign-extended"),
        (["lbu t0 a0; x5=-1 @16"], "8 bits, zero-extended"),
        (["flw f0 a0; f0=1 @16"], "NaN-boxed"),
        (["sw x0 a0 a1; @16=0x0001"], "4 digits written by sw, expected 8"),
        (["sc.w t0 a0 a1; x5=1 @16=0x00000001"], "none, as it failed"),
        (["sc.w t0 a0 a1; x5=1", "sc.w t0 a0 a1; x5=0 @16=0x00000001"], "expected an lr since"),
        (["lr.w t0 a0; x5=0 @20", "sc.w t0 a0 a1; x5=0 @16=0x00000001"], "other bytes"),
        (["amoor.w x0 a0 a1; @16 @20=0x00000001"], "two addresses"),
        (["lw t0 a0; x32=0 @16"], "a register from 0 to 31"),
        (["lw t0 a0; x5 0x12g4 @16"], "'0x12g4'"),
        (["lui t0; x5=0"], "no access to memory"),
    ],
)
def test_what_is_malformed_or_not_modelled_is_refused_at_its_line(rows, message):
    with pytest.raises(InputError, match=f"run.commits:{len(rows)}:.*{message}"):
        parse(log(*(f"0: {row}" for row in rows)))


def test_bare_addresses_and_vector_arithmetic_are_read():
    rows = ["0: 0x18051073; c384_satp=0", "0: 0x022180d7; e8 mf2 l4 v1 0x00 c8_vstart=0"]
    assert len(accesses(*rows, "0: lw x0 a0; @16")) == 1


def test_a_log_without_commits_and_a_commit_within_another_line_are_refused():
    debugging, commit = SAMPLE.splitlines()[2:4]
    for text, message in [
        (debugging, "expected the output of --log-commits"),
        (debugging + commit, "one instruction on a line"),
        ("Hello" + commit, "found 'Hellocore'"),
    ]:
        with pytest.raises(InputError, match=message):
            parse(text + "\n")


def test_a_line_that_is_cut_off_is_never_another_access():
    first = log("0: lw t0 a0; x5=0 @16")
    for row in (
        "sb x0 a0 a1; @16=0x12",
        "sc.w t0 a0 a1; x5=0 @16=0x00000012",
        "ld t0 a0; x5=1 @16",
    ):
        line = log(f"1: {row}").rstrip()
        for end in range(1, len(line)):
            with pytest.raises(InputError, match="cut off"):
                parse(first + line[:end])


def test_a_log_reads_the_same_however_it_was_saved(tmp_path):
    expected = to_text(parse(SAMPLE))
    for text in ("\ufeff" + SAMPLE.replace("\n", " \r\n"), SAMPLE.replace(" ", "\t").rstrip()):
        path = write(tmp_path / "run.commits.gz", gzip.compress(text.encode()))
        assert to_text(next(read(path))) == expected


TIMER = log("0: ld t0 a0; x5=1 @0x200bff8", "0: ld t0 a0; x5=2 @0x200bff8", "0: lw x0 a0; @16")


@pytest.mark.parametrize("jobs", [[], ["-j1"]])
def test_a_read_that_nothing_explains_suggests_the_range_to_ignore(tmp_path, jobs):
    path = write(tmp_path / "run.commits", TIMER)
    ending = command("check", path, *jobs)
    assert ending.status == 1
    assert "--ignore 0x200bff8+8" in ending.out
    assert command("check", path, "--ignore", "0x200bff8+8", *jobs).status == 0


def test_a_stale_read_of_the_initial_value_suggests_nothing():
    trace = parse(log(*PUBLISH, FLAG, "1: fence.tso", STALE))
    assert not any(trace.wording.unexplained(event) for event in range(trace.size))


@pytest.mark.parametrize(
    ("ignore", "left"),
    [("0x200bff8-0x200bfff", 1), (range(2**24, 2**64), 1), (["0x200bff8+4", "0x200bffa+6"], 1),
     ("0x200bff8+1", 3)],
)  # fmt: skip
def test_a_read_is_left_out_or_if_only_partly_ignored_has_no_value(ignore, left):
    trace = parse(TIMER, ignore=ignore)
    assert len(set(trace.line)) == left
    assert check(trace).verdict == "consistent"


@pytest.mark.parametrize(
    "ignore", ["16", "8-4", "4+0", "1+0x10000000000000000", [4], range(0, 8, 2)]
)
def test_a_bad_range_is_refused(ignore):
    with pytest.raises(InputError, match="FIRST-LAST"):
        parse(TIMER, ignore=ignore)


def test_only_a_commit_log_has_addresses_to_ignore():
    with pytest.raises(InputError, match="only for a commit log"):
        next(read(DATA / "formats" / "sample.trace", ignore="0+8"))


def split(folder, text):
    harts = sorted(set(re.findall(r"core +(\d+)", text)))
    lines = {hart: re.findall(rf"core +{hart}:.*\n", text) for hart in harts}
    return [write(folder / f"hart{hart}.commits", "".join(lines[hart])) for hart in harts]


@pytest.mark.parametrize("jobs", [None, 1])
def test_a_file_for_each_hart_is_one_run_and_a_directory_keeps_runs_apart(tmp_path, jobs):
    bad = split(tmp_path / "bad", log(*PUBLISH, FLAG, "1: fence.tso", STALE))
    split(tmp_path / "good", log(*PUBLISH, FLAG, STALE))
    write(tmp_path / "good" / "whole.commits", SAMPLE)
    verdicts = [record["verdict"] for record in check_files(tmp_path, jobs=jobs)]
    assert verdicts == ["inconsistent", "consistent", "consistent"]
    [trace] = read(bad)
    assert trace.wording.comment(trace.size - 1).endswith("hart1.commits:3)")


def test_files_of_one_hart_are_separate_runs_and_a_doubt_is_refused(tmp_path):
    first, second = split(tmp_path, log(*PUBLISH, FLAG, STALE))
    again = write(tmp_path / "again.commits", Path(first).read_text())
    assert len(list(check_files([first, again]))) == 2
    assert "a directory for each run" in command("check", first, second, again).err
    with pytest.raises(InputError, match=r"again\.commits:1:1: found hart 0 in a second file"):
        next(read([first, again]))


@pytest.mark.parametrize("path", sorted((DATA / "riscv").iterdir()), ids=lambda path: path.name)
def test_spikes_own_logs_pass(path):
    [trace] = read(path)
    assert trace.thread_count > 1
    assert check(trace, timeout=60).verdict == "consistent"


def test_a_program_on_weak_memory_passes():
    simulator = [sys.executable, "-m", "benchmarks.riscv", "--rounds=20"]
    text = subprocess.run(simulator, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert verdict(text) == "consistent"


def test_spikes_log_passes_as_a_file_for_each_hart(tmp_path):
    text = gzip.decompress((DATA / "riscv" / "spike.commits.gz").read_bytes()).decode()
    [trace] = read(split(tmp_path, text))
    assert check(trace, timeout=60).verdict == "consistent"
