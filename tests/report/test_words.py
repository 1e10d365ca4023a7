from textwrap import dedent

import pytest

from mmsat.checking import check
from mmsat.formats import Builder, parse
from mmsat.model.catalogue import parse_model


def told(text, model="sc"):
    """What follows the headline and the core's lines."""
    result = check(parse(text), model)
    return dedent("\n".join(str(result).splitlines()[1 + len(result.core) :])).splitlines()


def test_each_fence_is_named_where_it_orders():
    text = (
        "0: M[1] := 5\n1: M[2] := 8\n1: sync\n1: M[1] == 5\n0: M[1] := 6\n0: sync\n0: M[2] := 9\n"
        "0: { M[2] == 8; M[2] := 10 }"
    )
    assert told(text, "wmo") == [
        "These orderings form a cycle:",
        "  line 2 before line 4: a fence (line 3)",
        "  line 4 before line 5: line 4 read M[1] from line 1, which line 5 overwrites, since",
        "    line 1 before line 5: program order between writes to one location",
        "  line 5 before line 7: a fence (line 6)",
        "  line 7 before line 2: line 8 read M[2] from line 2 after line 7 had written it, since",
        "    line 7 before line 8: program order between writes to one location",
    ]


def test_the_failing_view_and_a_rules_path_are_spelled_out():
    assert told("0: x := 1\n1: x == 1\n1: y := 1\n2: y == 1\n2: x == 0", "ra") == [
        "These orderings form a cycle in the view of location x:",
        "  line 1 before line 5: causal order, since",
        "    line 1 before line 2: line 2 read x from line 1",
        "    line 2 before line 3: program order",
        "    line 3 before line 4: line 4 read y from line 3",
        "    line 4 before line 5: program order",
        "  line 5 before line 1: line 5 read the initial x, which line 1 overwrites",
    ]


def test_a_lost_wake_up_is_called_so():
    assert told("0: wait flag 0 -> blocked\n1: flag := 1\n1: notify flag 1 -> 0") == [
        "A wake-up was lost, as these orderings form a cycle:",
        "  line 1 before line 2: line 1 read the initial flag, which line 2 overwrites",
        "  line 2 before line 3: program order",
        "  line 3 before line 1: line 3 left nobody waiting, and line 1 was never woken",
    ]


def test_a_lost_update_is_a_count():
    result = check(parse("0: n := 40\n0: add n 1 -> 40\n0: add n 1 -> 41\n1: add n 1 -> 41"))
    assert dedent(str(result).partition("\n")[2]).splitlines() == [
        "line 2  0: add n 1 -> 40  (only its write of 41 matters)",
        "line 3  0: add n 1 -> 41",
        "line 4  1: add n 1 -> 41",
        "An update was lost. Each atomic update replaces a different write, but",
        "  lines 3 and 4 both replaced n == 41,",
        "  which was there only once (line 2).",
    ]


def test_sources_that_fail_alike_are_told_together():
    text = "0: x := 1\n0: x := 1\n0: x := 2\n0: x == 1\n0: x := 1\n0: x := 1"
    assert told(text) == [
        "No source fits line 4, which read x == 1:",
        "  Not line 1 or 2: line 3 overwrote it first (program order).",
        "  Not line 5 or 6: it comes after line 4 (program order).",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0: x := 1\n1: x == 2", "Line 2 read x == 2, which nobody wrote."),
        ("0: x := 1\nfinal x == 2", "The trace ends with x == 2, which nobody wrote."),
        (
            "0: x := 1\nfinal x == 0",
            "The final x == 0 is the initial value, but line 1 overwrote that.",
        ),
        ("0: notify x 1 -> 2", "Line 1 woke 2 threads, past its limit of 1."),
        ("0: wait x 0 -> ok", "1 wait on x returned ok (line 1), but its notifies woke no thread."),
    ],
)
def test_a_plain_impossibility_is_one_sentence(text, words):
    assert told(text) == [words]


def test_names_and_labels_cannot_steer_a_terminal():
    model = parse_model('serialize all respecting po as "po\u202e"', "m\x1b[2J")
    text = str(check(parse("# \x1b]0;title\x07\n0: x := 1\n0: x == 0"), model))
    assert text.replace("\n", "").isprintable()
    assert r"po\u202e" in text
    assert r"m\x1b[2J" in text


def test_events_that_share_a_line_are_told_apart():
    builder = Builder()
    builder.line = 7
    builder.write(0, "x", 1)
    builder.line = 7
    builder.read(0, "x", 0)
    result = check(builder.build())
    assert result.core == [7]
    assert "line 7.1 before line 7.2: program order" in str(result)
