import pytest

from mmsat.checking import check
from mmsat.formats import parse

TORN = "0: M16[0x10] := 0x1122\n1: M8[0x20] := 1\n1: M16[0x10] == 0x0022\n1: M8[0x11] == 0x11"
RELAYED = """
0: x := 1
0: fence w,w
0: y := 1
1: [a] y == 1
1: [r] fence relay data=a
1: x == 0 addr=r
"""


@pytest.mark.parametrize("model", ["sc", "tso", "rvwmo", "armv8"])
def test_a_torn_read_is_explained_by_its_bytes(model):
    result = check(parse(TORN), model)
    assert result.blame == [1, 3]
    told = str(result).splitlines()
    assert told[1:5] == [
        "  line 1  0: M16[0x10] := 0x1122",
        "  line 3  1: M16[0x10] == 0x0022",
        "  Line 3 has M8[0x10] == 0x22 from line 1, but M8[0x11] == 0 from the initial value.",
        "  By single-copy atomicity, line 3 read M8[0x10] == 0x22 and M8[0x11] == 0 at one moment.",
    ]
    assert len(told) == 8
    assert "M16[0x10]" in result.core_text()
    assert result.to_svg().count("M16[0x10] ==") == 2  # in its one box, and under the pointer


def test_a_witness_has_each_access_once_with_the_source_of_each_part():
    result = check(parse("0: M16[0] := 0x101\n0: M8[1] := 2\n0: M16[0] == 0x201"), "sc")
    assert result.witness == [("all", [1, 2, 3])]
    assert result.to_text(witness=True).endswith("reads M8[0] from line 1, M8[1] from line 2")


def test_the_read_that_shows_what_unknown_memory_held_is_in_the_core():
    result = check(parse("init ?\n0: x == 7\n0: y := 1\n1: x == 8"))
    assert result.core == [2, 4]
    assert str(result).endswith("At the start x == 7, as line 2 read that and nobody wrote it.")


def test_two_reads_can_disagree_about_unknown_memory():
    text = "init ?\n0: { x == 1; x := 1 }\n1: { x == 2; x := 2 }"
    result = check(parse(text))
    assert result.proof == {"kind": "discord", "claims": [{"read": 2}, {"read": 3}]}


def test_a_relay_is_part_of_a_dependency_and_no_fence():
    result = check(parse(RELAYED), "rvwmo")
    assert (result.core, result.blame) == ([2, 3, 4, 5, 6, 7], [2, 3, 4, 5, 7])
    assert "line 5 before line 7: rule 9, an address dependency" in str(result)
    witnessed = check(parse(RELAYED.replace("x == 0", "x == 1")), "rvwmo")
    for shown in (str(result), result.to_html(), witnessed.to_html()):
        assert "relay" not in shown


def test_only_the_sources_of_the_bytes_that_matter_are_blamed():
    stores = "".join(f"0: M8[{at}] := {at + 1}\n" for at in range(4))
    result = check(parse(f"{stores}0: flag := 1\n1: flag == 1\n1: M32[0] == 0x030201"))
    assert (result.core, result.blame) == ([1, 2, 3, 4, 5, 6, 7], [4, 5, 6, 7])
