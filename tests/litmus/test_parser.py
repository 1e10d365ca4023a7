import gzip
from pathlib import Path
from random import Random

import pytest
from litmus_tests import MESSAGE_PASSING, SAMPLES, assembly, functions

from mmsat import InputError, UndecidedError, litmus

TEXT = MESSAGE_PASSING.read_text()


def block(text):
    return litmus.run(litmus.parse(text)).to_text()


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff\n" + TEXT.replace("\n", " \t\n\n").rstrip(),
        TEXT.replace("fence w,w", "FENCE (* a (* nested *)\n remark *) w , w"),
        TEXT.replace("{", "(* unclosed, as in some public tests\nCom=Rf Fr\n{ // registers"),
        TEXT.replace("{", "(* it was\n{ x=1; }\n*) {"),
        TEXT + "<<\nshow 0;\n>>\n",
    ],
)
def test_the_way_that_a_test_is_laid_out_makes_no_difference(text):
    assert block(text) == block(TEXT)


def test_a_file_may_be_compressed(scratch):
    Path("a.litmus.gz").write_bytes(gzip.compress(TEXT.encode()))
    assert litmus.read("a.litmus.gz").name == "MP+fence+addr"


@pytest.mark.parametrize(
    ("ending", "shown", "ok"),
    [
        ("", "forall (true)", True),
        ("exists x=1 \\/ x=2 /\\ false", "exists ([x]=1 \\/ [x]=2 /\\ false)", True),
        ("forall (x=1 \\/ x=2) /\\ ~[x]=1;", "forall (([x]=1 \\/ [x]=2) /\\ not ([x]=1))", False),
        ("~ exists x != 1 => P0:t0=x", "~exists (not ([x]=1) => 0:x5=x)", False),
        ("exists x=2 => x=1 /\\ x=3", "exists (([x]=2 => [x]=1) /\\ [x]=3)", False),
        ("exists x=1 \\/ x=1 => x=2", "exists ([x]=1 \\/ ([x]=1 => [x]=2))", True),
        ("exists x=2 => x=2 => x=2", "exists ([x]=2 => [x]=2 => [x]=2)", True),
        ("exists (x=2 => x=2) => x=2", "exists (([x]=2 => [x]=2) => [x]=2)", False),
        ("exists 0:t0=0x100000001", "exists (0:x5=4294967297)", True),
        ("filter x=2 exists x=1", "exists ([x]=1)", False),
    ],
)
def test_a_condition_is_read_and_shown_as_in_herd(ending, shown, ok):
    text = assembly("RISCV", "0:a0=x; 0:t0=1;", "sw t0,(a0)", ending=ending)
    answer = litmus.run(litmus.parse(text))
    assert (answer.to_json()["condition"], answer.ok) == (shown, ok)


def test_a_value_is_shown_by_its_type():
    initial = "a=-1; uint8_t b=-1; uint64_t c=-1; d=0x100000002; int *e=&a; 0:t0=a;"
    text = assembly("RISCV", initial, "addi t0,t0,4", ending="locations [e;d;c;b;a;0:t0]")
    assert f"\n0:x5=a+4; [a]=-1; [b]=255; [c]={2**64 - 1}; [d]=2; [e]=a;\n" in block(text)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "found the end"),
        ("MIPS a\n{}", 1, "the architecture 'MIPS'"),
        (TEXT.replace("{", "Variant=vmsa\n{"), 3, "the variant 'vmsa'"),
        (TEXT.replace("0:t0=1", "int t[2]"), 4, "'int t[2]'"),
        (TEXT.replace("0:t0=1", "0:t0=1; 0:x5=2"), 4, "a second initial value for 0:x5"),
        (TEXT.replace("0:t0=1", "0:r9=1"), 4, "'r9', expected a register"),
        (TEXT.replace("0:t0=1", "0:t0=99999999999999999999"), 4, "at most 64 bits"),
        (TEXT.replace("0:t0=1", "2:t0=1"), 4, "thread 2"),
        (TEXT.replace("P1", "P2"), 7, "expected P0, P1"),
        (TEXT.replace("w,w   |", "w,w    "), 9, "found 1 columns, expected 2"),
        (TEXT.replace("fence w", "(* fence w"), 9, "a comment that never ends"),
        (TEXT.replace("1:t2=0", "2:t2=0"), 12, "thread 2"),
        (TEXT.replace("=0)", "=0"), 12, "found the end, expected ')'"),
        (TEXT + TEXT, 13, "expected the end of the test"),
        (TEXT.replace("exists", "exists" + "(" * 5000), 12, "levels of nesting"),
        (TEXT + "\n" * 2**20, 1, "which is the limit"),
        (functions("int r = READ_ONCE(*x);"), 4, "'READ_ONCE', which is not modelled"),
        (functions("int r = *x + *y;"), 4, "unsequenced"),
        (functions("long r = 1;"), 4, "'long'"),
        (functions("atomic_load_explicit(x, memory_order_consume);"), 4, "other than consume"),
        (functions("int r = 0; r++;"), 4, "'++;'"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_mistake_is_named_with_its_line(text, line, words):
    with pytest.raises(InputError) as raised:
        litmus.parse(text, "f")
    assert words in raised.value.reason
    assert (raised.value.file, raised.value.line) == ("f", line)


def test_a_damaged_test_is_answered_or_refused():
    random, answered = Random(1), 0
    texts = [path.read_text() for path in sorted(SAMPLES.glob("*.litmus"))]
    for _ in range(1000):
        text = random.choice(texts)
        at, start = random.randrange(len(text)), random.randrange(len(text))
        text = (
            text[:at] + text[start : start + random.randrange(3)] + text[at + random.randrange(3) :]
        )
        try:
            answered += bool(litmus.run(litmus.parse(text), timeout=0.1).to_text())
        except (InputError, UndecidedError) as error:
            assert str(error).isprintable()  # noqa: PT017
    assert answered > 150
