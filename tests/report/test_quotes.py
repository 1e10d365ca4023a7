"""Reports show lines as their authors wrote them."""

import gzip
import io
import pickle

import pytest
from commands import command, write
from corpus import ROOT

from mmsat.checking import check
from mmsat.formats import parse, read_chunks

COMMENTED = (ROOT / "tests" / "data" / "reports" / "comments-dropped.trace").read_text()


def explained(text, format="trace", model=None):
    [trace] = read_chunks([text.encode()], "f", format)
    return [line.strip() for line in str(check(trace, model)).splitlines()[1:]]


def assert_quoted(report):
    for line in COMMENTED.splitlines():
        assert line in report


def test_lines_are_quoted_however_the_trace_arrived(tmp_path, monkeypatch):
    packed = write(tmp_path / "a.trace.gz", gzip.compress(f"0: sync\ncheck\n{COMMENTED}".encode()))
    assert_quoted(command("check", packed).out)
    assert_quoted(command("check", packed, "--jobs", 1).out)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(COMMENTED.encode())))
    assert_quoted(command("check", "-").out)
    assert_quoted(str(pickle.loads(pickle.dumps(check(parse(COMMENTED))))))


def test_witnesses_pages_and_pictures_quote_too():
    assert_quoted(check(parse(COMMENTED), "pso").to_text(witness=True))
    result = check(parse(COMMENTED))
    assert_quoted(result.to_html().partition("<table")[2])
    assert_quoted(result.to_svg())
    assert ">[flag_store] y := 0xdeadbeefdeadbeef</text>" in result.to_svg()


def test_lines_are_found_among_many_plain_ones():
    filler = "9: M[1] := 1\n" * 70_000 + "9: z := 1 # filler\n" * 9_000
    text = "".join(f"{filler}{line}\n" for line in COMMENTED.splitlines())
    trace = parse(text)
    assert_quoted(str(check(trace)))
    assert trace.wording.line(2) == ""


def test_an_address_is_shown_as_each_line_spells_it():
    assert explained("0: M[0x10] := 1\n0: M[16] == 0")[:2] == [
        "line 1  0: M[0x10] := 1",
        "line 2  0: M[16] == 0",
    ]


def test_lines_without_an_event_are_quoted():
    lines = explained("init x := 0xa # reset\n0: x := 1\nfinal  x == 0xA")
    assert lines == [
        "line 1  init x := 0xa # reset",
        "line 2  0: x := 1",
        "line 3  final  x == 0xA",
        "The final x == 0xA is the initial value, but line 2 overwrote that.",
    ]


@pytest.mark.parametrize("value", ["0xdeadbeefdeadbeef", "18446744073709551615", "-1", "16"])
def test_a_proof_spells_a_value_as_its_line_does(value):
    told = explained(f"0: M[0x10] == {value} # not 0x10")[-1]
    assert told == f"Line 1 read M[0x10] == {value}, which nobody wrote."


def test_events_that_share_a_line_are_quoted_apart():
    assert explained("0: v0:=0x1 1: sync  0: v0==0 # both")[:2] == [
        "line 1.1  0: v0:=0x1 # both",
        "line 1.2  0: v0==0 # both",
    ]


def test_a_comment_is_cut_short_and_stays_text():
    result = check(parse("0: x == 1 #\t<b>\x1b[0m" + "." * 9999))
    assert "0: x == 1 # <b>\\x1b[0m..." in str(result)
    assert len(str(result)) < 400
    assert "<b>" not in result.to_html()


def test_json_lines_keep_their_label_meta_and_hexadecimal():
    line = '{"thread":0,"op":"read","location":"x","value":"0xff","label":"r","meta":{"pc":7}}'
    assert explained(line, "jsonl") == [
        'line 1  0: x == 255  # "meta": {"pc": 7}, "value": "0xff", "label": "r"',
        "Line 1 read x == 0xff, which nobody wrote.",
    ]


def test_a_history_shows_its_nodes_times_and_values():
    text = """\
        {:process 2, :type :invoke, :f :read}
        {:process 2, :type :ok, :f :read, :value nil}
        {:process 0, :type :invoke, :f :write, :value "a", :time 1.5}
        {:process 0, :type :ok, :f :write, :value "a", :time 20, :node "n1"}
        {:process 1, :type :invoke, :f :read, :node :n2}
        {:process 1, :type :ok, :f :read, :value nil}"""
    [trace] = read_chunks([text.encode()], "f", "edn")
    assert str(pickle.loads(pickle.dumps(check(trace)))).splitlines()[1:3] == [
        '  line 3  0: register := "a" @ 3:4  # :node "n1", :time 1.5 to 20',
        "  line 5  1: register == nil @ 5:6  # :node :n2",
    ]


@pytest.mark.parametrize(
    ("failed", "read", "named"),
    [
        ("[1 :a]", "[1 :a]", True),
        ("[1 5]", "[1 5]", True),
        ("[2 5]", "[1 5]", False),
        ("[1 1]", "[1 :a]", False),
    ],
)
def test_a_failed_write_is_named_only_if_it_fits_the_read(failed, read, named):
    text = (
        f"0 :invoke :write {failed}\n0 :fail :write :oops\n1 :invoke :read nil\n1 :ok :read {read}"
    )
    assert explained(text, "log")[-1].endswith(":fail on line 2." if named else "nobody wrote.")


def test_a_failed_write_is_named_though_it_was_retried_and_not_if_it_came_later():
    write, read = "0 :invoke :write 5\n0 :%s :write 5\n", "1 :invoke :read nil\n1 :ok :read 5\n"
    assert explained(write % "fail" + read + write % "ok", "log")[0].endswith(":fail on line 2)")
    assert explained(read + write % "fail", "log")[-1].endswith("nobody wrote.")


def test_a_long_core_on_one_line_is_told_briefly():
    lines = explained("P1: " + "W(x)a " * 99 + "W(x)b R(x)a")
    assert len(lines) < 10


def test_a_sum_of_hexadecimal_operands_is_not_shown_as_a_negative_number():
    text = "0: add n 0x8000000000000000 -> 0\n0: add n 0x10 -> 0x8000000000000000\n"
    text += "1: add n 1 -> 0x8000000000000010\n2: add n 2 -> 0x8000000000000010"
    assert explained(text)[0].endswith("(only its write of 0x8000000000000010 matters)")
