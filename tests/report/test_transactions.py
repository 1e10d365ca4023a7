import pytest

from mmsat.checking import check
from mmsat.formats import parse


def history(*transactions):
    """Each is a session and its accesses, and ends in `commit` unless it says otherwise."""
    lines = []
    for session, *accesses in (each.replace(":", ";", 1).split(";") for each in transactions):
        ending = [] if accesses[-1].strip() in ("abort", "maybe commit") else ["commit"]
        lines += [f"{session}: {each.strip()}" for each in ("begin", *accesses, *ending)]
    return "\n".join(lines)


WRITE_SKEW = history("0: x == 0; y == 0; x := 1", "1: x == 0; y == 0; y := 1")
ANOMALIES = {
    "G0": history("0: [a] x := 1; [b] y := 1", "1: [c] x := 2; [d] y := 2") + "\na -> c\nd -> b",
    "G1a": history("0: x := 1; abort", "1: x == 1"),
    "G1b": history("0: x := 1; x := 2", "1: x == 1"),
    "G1c": history("0: x := 1; y == 1", "1: y := 1; x == 1"),
    "internal": history("0: x := 1; x == 0"),
    "G-single": history("0: x := 1; y := 1", "1: x == 1; y == 0"),
    "lost update": history("0: x := 5", "1: x == 5; x := 1", "2: x == 5; x := 2"),
    "long fork": history("0: x := 1", "1: y := 1", "2: x == 1; y == 0", "3: x == 0; y == 1"),
    "write skew": WRITE_SKEW,
    "G2-item": history("0: y == 0; x := 1", "1: y := 1", "2: x == 0; y == 1"),
}


def texts(result):
    return [node.text for part in result.html_evidence() for node in part.iter("text")]


@pytest.mark.parametrize("name", ANOMALIES)
def test_an_anomaly_has_one_name_under_every_level_that_forbids_it(name):
    levels = ("read-committed", "read-atomic", "snapshot-isolation", "serializable")
    results = [check(parse(ANOMALIES[name]), level) for level in levels]
    assert not results[-1]
    for result in (result for result in results if not result):
        assert result.anomaly == result.to_json()["anomaly"] == name
        assert name.lower() in str(result).lower()
        assert "T1" in texts(result)
        assert not check(parse(result.core_text()), result.model)


def test_each_edge_has_its_key_and_values():
    result = check(parse(WRITE_SKEW), "serializable")
    assert str(result).splitlines()[1:] == [
        "  T1  line 3  0: y == 0",
        "  T1  line 4  0: x := 1",
        "  T2  line 7  1: x == 0",
        "  T2  line 9  1: y := 1",
        "  Write skew (G2-item).",
        "  The axiom 'the serial order' fails, as these orderings form a cycle:",
        "    T1 before T2 (rw): T1 read y == 0, the initial value, which T2 overwrote with 1",
        "    T2 before T1 (rw): T2 read x == 0, the initial value, which T1 overwrote with 1",
    ]
    record = result.to_json()
    assert [each["accesses"] for each in record["transactions"]] == [
        ["y == 0", "x := 1"],
        ["x == 0", "y := 1"],
    ]
    steps = [part for edge in record["proof"]["edges"] for part in edge["parts"]]
    assert {(s["location"], s["from_value"], s["to_value"]) for s in steps if "location" in s} == {
        ("x", "0", "1"),
        ("y", "0", "1"),
    }


def test_the_picture_has_a_box_for_each_transaction():
    (svg,) = [
        s for p in check(parse(WRITE_SKEW), "serializable").html_evidence() for s in p.iter("svg")
    ]
    boxes = [[text.text for text in box.iter("text")] for box in svg.findall("g[rect]")]
    assert boxes == [["T1", "y == 0", "x := 1"], ["T2", "x == 0", "y := 1"]]
    assert {"rw x", "rw y"} <= {text.text for text in svg.iter("text")}


def test_a_lost_update_is_named_though_real_time_needs_less_of_it():
    text = "0: begin @ 1:\n0: x == 0\n0: x := 1\n0: commit @ :2\n"
    result = check(parse(text + "1: begin @ 3:\n1: x == 0\n1: x := 2\n1: commit @ :4"))
    assert (result.anomaly, result.blame) == ("lost update", [2, 3, 6, 7])


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (history("0: x == 1", "0: x := 1"), "(G1c), by way of session order."),
        ("0: x := 1 @ 1:2\n" + history("1: y := 1") + "\n2: x == 0 @ 3:4", "by way of real time."),
    ],
)
def test_an_anomaly_that_serializability_allows_says_what_else_it_needs(text, title):
    assert check(parse(text), "serializable")
    assert title in str(check(parse(text)))


def test_a_witness_of_serializability_is_an_order_of_transactions():
    result = check(parse(history("0: x == 1; y := 1", "1: x := 1; y == 0")), "serializable")
    assert ("transactions", [6, 2]) in result.witness
    assert {"read": 2, "source": 6, "location": "x"} in result.sources
    assert "A serial order of the transactions:\n    line 6" in result.to_text(witness=True)
    assert {"T1", "T2", "wr x"} <= set(texts(result))


def test_values_that_repeat_leave_few_transactions_to_blame():
    lines = []
    for n in range(40):
        value, seen = n % 2 + 1, (n + (n == 25)) % 2 + 1
        lines += [
            f"0: begin @ {4 * n}:",
            "0: x := 9",
            f"0: x := {value}",
            f"0: commit @ :{4 * n + 1}",
        ]
        lines += [f"1: x == {seen} @ {4 * n + 2}:{4 * n + 3}"]
    result = check(parse("\n".join(lines)))
    assert (result.anomaly, result.blame) == ("G-single", [123, 128, 130])


def test_single_accesses_under_a_level_are_transactions_too():
    assert check(parse("0: x := 1\n0: x == 0"), "read-atomic").anomaly == "G-single"
    assert check(parse("0: x := 1\n0: x == 0"), "sc").anomaly is None
