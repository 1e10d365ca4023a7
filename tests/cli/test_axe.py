import pytest
from commands import BUFFERED, MALFORMED, PLAIN, batch, command, process, send, write
from corpus import AXE_MODELS, ROOT, public

from mmsat.errors import UndecidedError

pytestmark = pytest.mark.usefixtures("scratch")

# Message passing, in which only the stamps keep the reads in order.
STAMPED = "0: v0 := 1\n0: sync\n0: v1 := 1\n1: v1 == 1 @ 1:2\n1: v0 == 0 @ 3:4\n"


def test_check_prints_a_word_for_each_trace_and_succeeds_either_way():
    file = write("a.log", batch(BUFFERED, PLAIN))
    assert command("axe", "check", "SC", file) == (0, "NO\nOK\n", "")
    assert command("axe", "check", "tso", file) == (0, "OK\nOK\n", "")


@pytest.mark.parametrize(
    ("flags", "word"), [([], "NO"), (["-g"], "NO"), (["-i"], "OK"), (["-g", "-i"], "OK")]
)
def test_only_the_flag_to_ignore_stamps_changes_an_answer(flags, word):
    assert command("axe", "check", "WMO", write("a.axe", STAMPED), *flags).out == f"{word}\n"


def test_an_answer_comes_as_soon_as_its_check_line():
    with process("axe", "check", "SC", "-") as running:
        for text, word in (PLAIN, "OK\n"), (BUFFERED, "NO\n"):
            send(running, batch(text))
            assert running.stdout.readline() == word


@pytest.mark.parametrize(
    ("answers", "status", "out"),
    [
        ("NO\nOK\n", 0, "0\r1\rOk, passed 2 tests.\n"),
        ("\ufeffNO \r\nOK\r\n\r\n", 0, "0\r1\rOk, passed 2 tests.\n"),
        ("NO\n", 0, "0\rOk, passed 1 tests.\n"),
        ("NO sb\nNO plain\n", 255, "0\r1\rTest 1 failed\nTest name: plain\n"),
        ("OK\n", 255, "0\rTest 0 failed\n"),
        ("NO\nOK\nOK\n", 1, "0\r1\r2\r"),
        ("yes\n", 1, "0\r"),
    ],
)
def test_test_compares_with_the_answers(answers, status, out):
    files = write("a.axe", batch(BUFFERED, PLAIN)), write("answers", answers)
    assert command("axe", "test", "SC", *files)[:2] == (status, out)


@pytest.mark.parametrize("model", AXE_MODELS)
def test_axes_own_litmus_suite_passes(model):
    files = public("axe/litmus/tests.axe"), public(f"axe/litmus/{model.upper()}.txt")
    assert command("axe", "test", model, *files).out.endswith("Ok, passed 199 tests.\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "POW", "a.axe"], "no POW"),
        (["check", "pram", "a.axe"], "Unsupported model 'pram'"),
        (["check", "SC", "a.axe", "-x"], "Unknown option: '-x'"),
        (["check", "SC", "absent"], "absent: "),
        (["test", "SC", "a.axe", "absent"], "Can't open answer file"),
    ],
)
def test_bad_arguments_have_status_1(words, cause):
    write("a.axe", PLAIN)
    status, out, err = command("axe", *words)
    assert (status, out) == (1, "")
    assert cause in err


@pytest.mark.parametrize(
    "line", ["1: v0 == 7", "1: v1 == 1", "1: { v0 == 7; v0 := 2 }", "final v0 == 7"]
)
def test_a_value_that_nobody_wrote_is_an_error(line):
    status, out, err = command("axe", "check", "SC", write("a.axe", f"0: v0 := 1\n{line}\n"))
    assert (status, out) == (1, "")
    assert err.startswith("a.axe:2:1: found a value that nobody wrote")


def test_dropping_lines_while_the_answer_is_no_leaves_the_violation():
    kept = dict(enumerate((ROOT / "tests/data/reports/shrink.axe").read_text().splitlines(), 1))
    for line in [*reversed(kept)] * 2:
        rest = {number: text for number, text in kept.items() if number != line}
        if command("axe", "check", "SC", write("a.axe", "\n".join(rest.values()))).out == "NO\n":
            kept = rest
    assert list(kept) == [1, 2, 4, 5]


def test_a_bad_trace_ends_the_run():
    file = write("a.axe", batch(PLAIN, MALFORMED, PLAIN))
    status, out, err = command("axe", "check", "SC", file)
    assert (status, out) == (1, "OK\n")
    assert err.startswith("a.axe:5:6:")


@pytest.mark.parametrize("words", [[], ["check", "SC"], ["test", "SC", "a.axe"], ["-g"]])
def test_too_few_arguments_print_the_usage(words):
    status, out, _ = command("axe", *words)
    assert (status, out[:7]) == (255, "Usage:\n")


def test_an_unknown_verdict_is_neither_word(monkeypatch):
    def give_up(*_):
        raise UndecidedError("too hard")

    monkeypatch.setattr("mmsat.checking.find_backend", lambda _: give_up)
    assert command("axe", "check", "SC", write("a.axe", PLAIN))[:2] == (3, "")
