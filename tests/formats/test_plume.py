import pytest

from mmsat import InputError
from mmsat.formats import read_chunks
from mmsat.formats.writer import to_text

TEXT = "w(7,1,0,0)\nr(7,0,1,1)\nr(8,0,0,0)\nw(8,5,0,-1)\nw(8,6,0,2)\n"


def read(text, format="plume"):
    [outcome] = read_chunks([text.encode()], "f", format)
    return outcome


def test_a_transaction_lasts_until_its_session_has_another():
    trace = read(TEXT)
    assert (list(trace.group), list(trace.aborted)) == ([0, 1, 0, 3, 4], [0, 0, 0, 1, 0])
    assert to_text(trace).startswith("0: begin\n0: key.7 := 1\n1: key.7 == 0\n0: key.8 == 0\n")
    assert trace.default_model == "strong-session-serializable"


def test_blanks_comments_and_case_change_nothing():
    spaced = TEXT.upper().replace(",", " , ").replace("\n", " # so\r\n\r\n")
    assert to_text(read(spaced)) == to_text(read(TEXT))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "f:1:1: found an empty trace"),
        ("w(1,1,0,0)\nx(1,1,0,0)\n", "f:2:1: found 'x', expected 'r' or 'w'"),
        ("w(1,1,0)\n", "f:1:8: found ')', expected ','"),
        ("w(1,1,-1,0)\n", "f:1:7: found '-1', expected a session without a sign"),
        ("w(1,1,0,-2)\n", "f:1:9: found '-2', expected a transaction from 0"),
        ("w(1,1,0,0)\nw(1,2,0,1)\nw(1,3,0,0)\n", "f:3:1: found transaction 0 again"),
        ("w(1,1,0,0)\nw(1,2,0,1", "cut off"),
    ],
)
def test_a_bad_line_is_refused(text, message):
    assert isinstance(error := read(text), InputError)
    assert message in str(error)


def test_another_reader_points_to_this_one():
    assert "try --format plume" in str(read(TEXT, "trace"))
