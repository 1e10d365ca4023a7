"""Words, JSON and pictures under axioms: explanations, witnesses and flags."""

import pickle
from textwrap import dedent
from xml.etree.ElementTree import fromstring

import pytest

from mmsat.checking import check
from mmsat.cli import run
from mmsat.errors import UndecidedError
from mmsat.formats import parse
from mmsat.model.catalogue import parse_model

COMMON = """
acyclic po-loc | rf | co | fr as coherence
empty rmw & (fre ; coe) as atomicity
"""
CHIP = parse_model(
    """AArch64
let barrier = [W] ; fencerel(DMB.ST) ; [W]  (* "a barrier" *)
let address = addr                          (* "rule 2, an address dependency" *)
let bob = [A] ; po | po ; [L]
let ppo = barrier | address | bob
acyclic ppo | rfe | co | fr as order        (* "the global order" *)
"""
    + COMMON,
    "chip",
)
LANGUAGE = parse_model(
    """C
let sw = [REL] ; ([F] ; po)? ; rf ; [ACQ]   (* "synchronizes" *)
let hb = (po | sw)+
irreflexive hb ; (rf | co | fr)* as causality
let conflict = ((NA & W) \\ IW) * R & loc & ext
undefined_unless empty conflict \\ (hb | hb^-1) as race  (* "a data race" *)
""",
    "language",
)
PASSING = "0: x := 1\n0: fence w,w\n0: y := 1\n1: [f] y == 1\n1: x == 0 addr=f"
RACE = "0: x := 1 plain\n0: y := 1\n1: y == 1\n1: x == 0 plain"


def told(text, model):
    """What follows the headline and the core's lines."""
    result = check(parse(text), model)
    return dedent("\n".join(str(result).splitlines()[1 + len(result.core) :])).splitlines()


def drawn(result):
    return [node.text for node in fromstring(result.to_svg()).findall(".//{*}text")]


def test_the_axiom_each_rule_and_the_fence_are_named():
    assert told(PASSING, CHIP) == [
        "The axiom 'the global order' fails, as these orderings form a cycle:",
        "  line 1 before line 3: a barrier (line 2: fence w,w)",
        "  line 3 before line 4: line 4 read y from line 3",
        "  line 4 before line 5: rule 2, an address dependency",
        "  line 5 before line 1: line 5 read the initial x, which line 1 overwrites",
    ]


def test_so_they_are_in_the_json():
    proof = check(parse(PASSING), CHIP).proof
    edges = proof.pop("edges")
    assert proof == {
        "kind": "axiom",
        "axiom": "order",
        "label": "the global order",
        "test": "acyclic",
    }
    assert {
        **{"from": 1, "to": 3, "reason": "rule", "label": "a barrier", "name": "barrier"},
        "path": [{"step": "po", "to": 2}, {"step": "po", "to": 3}],
        "marks": [{"event": 2, "mark": "fence w,w"}],
    } in edges


def test_and_in_the_picture():
    assert set(drawn(check(parse(PASSING), CHIP))) >= {
        *("This breaks the axiom 'the global order'.", "fence w,w", "rf", "fr", "barrier"),
        *("barrier: a barrier", "address: rule 2, an address dependency"),
    }


def test_a_rule_of_several_edges_is_spelled_out_and_a_forced_order_has_its_reason():
    text = "0: x := 1\n0: x := 2\n0: fence release\n0: y := 1\n1: y == 1 acquire\n1: x == 1"
    assert told(text, LANGUAGE) == [
        "The axiom 'causality' fails, as these orderings form a cycle:",
        "  line 2 before line 6: hb, since",
        "    line 2 before line 3: program order",
        "    line 3 before line 5: synchronizes (line 3: fence release; line 5: acquire), since",
        "      line 3 before line 4: program order",
        "      line 4 before line 5: line 5 read y from line 4",
        "    line 5 before line 6: program order",
        "  line 6 before line 2: line 6 read x from line 1, which line 2 overwrites, since",
        "    line 1 before line 2: write order, by the axiom 'causality'; program order",
    ]


def test_two_reserved_pairs_that_both_succeed_are_two_cases():
    lines = told("0: [a] x == 0\n0: x := 1 rmw=a\n1: [b] x == 0\n1: x := 2 rmw=b", CHIP)
    assert lines[:5] == [
        "Neither order of lines 2 and 4 fits:",
        "  If line 2 is before line 4, the axiom 'atomicity' fails, as it forbids these together:",
        "    line 3 before line 4: a reserved pair",
        "    line 3 before line 2: line 3 read the initial x, which line 2 overwrites",
        "    line 2 before line 4: as assumed",
    ]


def test_an_update_in_halves_is_still_its_authors_line():
    text = "0: x := 1\n0: y := 1 release\n1: add y 0x1 -> 1 acquire  # mine\n1: x == 0"
    result = check(parse(text), CHIP)
    assert "  line 3  1: add y 0x1 -> 1 acquire  # mine" in str(result).splitlines()
    assert "  line 3's read before line 4: bob (line 3: acquire); program order" in told(text, CHIP)
    halves = [(edge["from"], edge.get("from_half")) for edge in result.proof["edges"]]
    assert sorted(halves) == [(1, None), (2, None), (3, "read"), (4, None)]
    assert "add y 0x1 -> 1 acquire (read)" in drawn(result)


def test_sources_that_fail_alike_are_told_together():
    assert told("0: x := 1\n0: x := 1\n0: x := 2\n0: x == 1\n0: x := 1", CHIP) == [
        "No source fits line 4, which read x == 1:",
        "  Not line 1 or 2: line 3 overwrote it first, by the axiom 'coherence' (program order).",
        "  Not line 5: it comes after line 4, by the axiom 'coherence' (program order).",
    ]


@pytest.mark.parametrize(
    ("axiom", "words"),
    [
        ("empty R as a", "The axiom 'a' fails, as it forbids line 1."),
        ("~acyclic po as a", "The axiom 'a' fails, as it asks for a cycle, and there is none."),
    ],
)
def test_an_axiom_without_edges_is_one_sentence(axiom, words):
    assert told("0: x == 0", parse_model(axiom)) == [words]


def test_a_models_labels_stay_text():
    markup = "<img src=x>\u202e"
    model = parse_model(f'let r = [W] ; po (* "{markup}" *)\nacyclic r | fr (* "{markup}" *)')
    result = check(parse("0: x := 1\n0: x == 0"), model)
    assert str(result).count(r"<img src=x>\u202e") == 2
    assert "<img" not in result.to_html()
    assert "\u202e" not in result.to_html()


@pytest.mark.parametrize("backend", ["lazy", "sat", "smt", "reference"])
def test_a_witness_is_the_sources_and_each_locations_writes(backend):
    text = "0: x := 1\n0: add x 0x1 -> 1\n0: fence\n1: x == 1\n1: y == 0\n2: x == 0"
    result = pickle.loads(pickle.dumps(check(parse(text), CHIP, backend=backend)))
    record = result.to_json(witness=True)
    assert record["witness"] == [{"view": "writes to x", "order": [1, 2]}]
    sources = {each["read"]: each["source"] for each in record["sources"]}
    assert sources == {2: 1, 4: 1, 5: "init", 6: "init"}
    assert result.to_text(witness=True).splitlines()[1:] == [
        "  The writes to x in order, each with its reads:",
        "    line 6  2: x == 0          reads the initial value",
        "    line 1  0: x := 1",
        "    line 4  1: x == 1          reads line 1",
        "    line 2  0: add x 0x1 -> 1  reads line 1",
        "  The writes to y in order, each with its reads:",
        "    line 5  1: y == 0          reads the initial value",
    ]
    assert sorted(label for label in drawn(result) if label in ("rf", "co")) == ["co", "rf", "rf"]


def test_a_long_witness_is_drawn_location_by_location():
    lines = (f"{n % 2}: x{n % 3} := {n + 1}" for n in range(150))
    page = check(parse("\n".join(lines)), CHIP).to_html()
    assert page.count("<svg") == 3
    assert "The writes to x2 in order, each with its reads: the first 40 of 50" in page


def test_a_flag_comes_with_its_two_lines():
    result = check(parse(RACE), LANGUAGE)
    assert result
    assert result.to_json(explain=False)["flags"] == [
        {"name": "race", "label": "a data race", "undefined": True, "lines": [1, 4]}
    ]
    assert str(result).splitlines() == [
        "consistent under language",
        "  The model flags 'a data race', so the program's behaviour is undefined:",
        "    line 1  0: x := 1 plain",
        "    line 4  1: x == 0 plain",
    ]
    assert "a data race" in result.to_html()


def test_a_flag_may_name_a_half_an_initial_value_or_nothing():
    model = parse_model("PPC\nacyclic co\nflag ~empty rf as reads\nflag empty addr as straight")
    result = check(parse("0: y := 1\n0: add y 1 -> 0"), model)
    assert [(flag.name, flag.lines) for flag in result.flags] == [
        *(("reads", ["init", 2]), ("straight", []))
    ]
    assert str(result).endswith("line 2  0: add y 1 -> 0\n  The model flags 'straight'.")


def test_only_a_witness_under_a_model_with_flags_has_any():
    calm = parse("0: x := 1")
    assert (check(calm, LANGUAGE).flags, check(calm, LANGUAGE).to_json()["flags"]) == ([], [])
    assert check(calm, CHIP).flags == []
    assert "flags" not in check(calm, CHIP).to_json()
    assert check(parse("0: x := 1\n0: x == 0"), LANGUAGE).flags is None


def test_flags_that_cannot_be_evaluated_leave_the_verdict(monkeypatch):
    def give_up(*_):
        raise UndecidedError("too long")

    monkeypatch.setattr("mmsat.report.flags.raised_flags", give_up)
    result = check(parse(RACE), LANGUAGE)
    assert (result.verdict, result.flags, result.unevaluated) == ("consistent", None, "too long")
    assert result.to_json()["flags_not_evaluated"] == "too long"
    assert "flags" not in result.to_json()
    assert str(result).endswith("\n  The model's flags were not evaluated: too long")


def test_a_batch_counts_its_flagged_traces(tmp_path, capsys):
    (tmp_path / "c.cat").write_text(LANGUAGE.text)
    (tmp_path / "t.trace").write_text(f"{RACE}\ncheck\n0: x := 1\ncheck\n")
    assert run(["check", str(tmp_path / "t.trace"), "-m", str(tmp_path / "c.cat")]) == 0
    assert capsys.readouterr().out.endswith("  c  2 consistent; 1 flagged\n")
