"""What a `.cat` file means. Where herd has a say, the expected value is herd7's."""

import pickle
import random
import re

import pytest
from corpus import ROOT, marked, public, verdicts
from hypothesis import settings
from random_cats import EVERY_ARCHITECTURE, random_cat, realistic_cat

import mmsat
from mmsat.backends.reference import decide
from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.model.relations import Closure, Fixpoint, Named, Path, Step, Union, terms
from mmsat.trace.preparing import prepare
from mmsat.verify import find_flaw

BUSY = """
0: [a] x == 0\n0: x := 1 data=a\n0: y := 1\n0: fence\n0: x == 2
1: [b] y == 1\n1: x := 2 addr=b\n1: y == 1\n1: y := 2
final x == 2\nfinal y == 2
"""
"""It has one execution, in which each common relation has some pairs."""


def allows(model, trace):
    """By the reference backend, and by the verifier too."""
    model = mmsat.parse_model(model) if isinstance(model, str) else model
    trace = mmsat.parse(trace) if isinstance(trace, str) else trace
    prepared = prepare(trace, model.architecture.ignored, model.architecture.splits)
    trace = prepared.trace if prepared else trace
    answer = decide(trace, model, Budget())
    return isinstance(answer, Witness) and not find_flaw(trace, model, answer, Budget())


def are_equal(left, right, definitions=""):
    return allows(f"{definitions} empty ({left}) \\ ({right}) | ({right}) \\ ({left})", BUSY)


def test_the_loosest_operator_is_at_the_root():
    (axiom, *_) = mmsat.parse_model("acyclic po | rf ; co+").axioms
    assert axiom.relation == Union((Step.PO, Path((Step.RF, Closure(Step.CO)))))


@pytest.mark.parametrize(
    ("text", "meant", "not_meant"),
    [
        ("po | rf ; co", "po | (rf ; co)", "(po | rf) ; co"),
        ("po ; po \\ loc", "po ; (po \\ loc)", "(po ; po) \\ loc"),
        ("loc \\ po & rf", "loc \\ (po & rf)", "(loc \\ po) & rf"),
        ("loc \\ po \\ int", "(loc \\ po) \\ int", "loc \\ (po \\ int)"),
        ("po & W * R | rf", "(po & (W * R)) | rf", "po & (W * R | rf)"),
        ("~po & loc", "(~po) & loc", "~(po & loc)"),
        ("rf ; po^-1", "rf ; (po^-1)", "(rf ; po)^-1"),
        ("rf ; po* ; rf", "rf ; (po*) ; rf", "(rf ; po)* ; rf"),
        ("fencerel F?", "(fencerel(F))?", "fencerel(F)"),
        ("try po with rf | co", "po", "po | co"),
        ("let a = rf in a | a ; po", "rf | rf ; po", "rf"),
    ],
)
def test_operators_bind_as_in_herd(text, meant, not_meant):
    assert are_equal(text, meant)
    assert not are_equal(text, not_meant)


@pytest.mark.parametrize(
    ("definitions", "text", "same"),
    [
        ("let a = po let a = a ; a", "a", "po ; po"),
        ("let a = po let a = rf and b = a", "b", "po"),
        ("let a = po in let b = a in", "b", "po"),
        ("let a = po let f(r) = r ; a let a = rf", "f(co)", "co ; po"),
        ("let f r = r^-1 let g(a, b) = f a ; b", "g(rf, co)", "fr"),
        ("let twice f = fun r -> f(f r)", "twice (fun r -> r ; po) rf", "rf ; po ; po"),
        ("let po-loc' = po let _a.b = rf", "po-loc' | _a.b", "po | rf"),
        ("let a = try missing with rf", "a", "rf"),
        ("let f r = missing | r", "try f(po) with co", "co"),
        ("let S = try Missing with {}", "[S | W]", "[W]"),
        ("", "begin po | rf end ; co", "(po | rf) ; co"),
        ("", "po ; 0 | 0?", "id"),
        ("", "po ^ -1", "po^-1"),
        ("", "[~R]", "[W | F]"),
        ("", "[_]", "id"),
        ("", "[range(rf)] | [domain(rf^-1)]", "[R]"),
        ("", "rf", "rfe | rfi"),
        ("", "si", "[M]"),
        ("", "[Exp]", "[M]"),
        ("", "int | ext", "~(IW * IW)"),
        ("", "[IW] ; loc ; [W \\ IW]", "[IW] ; co"),
        ("let rec a = rf | a ; po", "a", "rf ; po*"),
        ("let rec a = rf | co ; a | a ; po | a ; a", "a", "(co* ; rf ; po*)+"),
        ("let rec a = a", "a", "0"),
        ("let rec a = rf | a^-1", "a", "rf | rf^-1"),
        ("let rec a = rf | b ; rf and b = a ; po", "b", "(rf ; po)+"),
        ("let rec a = id | rf^-1 ; a ; rf", "a", "id | rf^-1 ; rf"),
        ("# (* \n // *) \n (* a (* nested *) one *) show po, missing unshow rf", "po", "po"),
    ],
)
def test_an_expression_has_its_value(definitions, text, same):
    assert are_equal(text, same, definitions)
    assert not are_equal(text, f"({same}) | IW * IW & ~id", definitions)


def test_only_a_recursion_that_is_no_closure_stays_a_fixpoint():
    def stays(definition):
        relation = mmsat.parse_model(f"let rec {definition} acyclic a").axioms[0].relation
        return any(isinstance(term, Fixpoint) for term in terms(relation))

    assert not stays("a = po | rf ; a | a ; a")
    assert stays("a = po | rf ; a ; co")


def test_a_star_may_end_a_statement_before_a_negated_test():
    first, second, _ = mmsat.parse_model("empty po* ~empty R * W").axioms
    assert (first.name, first.negated, second.name, second.negated) == (
        *("empty po*", False),
        *("~empty R * W", True),
    )


def test_names_labels_and_places_come_from_the_file():
    model = mmsat.parse_model(
        'C "A  summary"\n(* implies cache, slow *)\n(* implies nothing much *)\n'
        'let a = po (* "program\n order" *) and b = rf (* no label *)\n'
        'acyclic a | b as plain (* "no thin air" *)\n'
        "empty co // (* \n & (* a (* b *) c *) rf\n"
        "flag ~empty rf as reads\nundefined_unless empty co as writes",
        file="my.cat",
    )
    assert (model.summary, model.implies) == ("A summary", ("cache", "slow"))
    assert [(each.name, each.label, each.place) for each in model.axioms[:2]] == [
        ("plain", "no thin air", "my.cat:6"),
        ("empty co & rf", "empty co & rf", "my.cat:7"),
    ]
    named = [term for term in terms(model.axioms[0].relation) if isinstance(term, Named)]
    assert [(term.name, term.label) for term in named] == [("a", "program order"), ("b", "")]
    raised = [(flag.condition.name, flag.condition.negated, flag.undefined) for flag in model.flags]
    assert raised == [("reads", True, False), ("writes", True, True)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("RISCV acyclic po", "RISC-V"),
        ('PPC "A summary" acyclic po', "POWER"),
        ('"ARMv8 AArch64" acyclic po', "AArch64"),
        ("X86 TSO acyclic po", "x86"),
        ("Mine acyclic po", "any machine"),
        ("acyclic fencerel(SYNC) | [X] ; po", "POWER"),
        ("acyclic try fencerel(MFENCE) with 0", "x86"),
        ("let A = R acyclic [A] ; po", "any machine"),
        ("let unused = try [ISB | DMB.SY] with 0 acyclic po", "any machine"),
        ("let unused = try [ISB | DMB.SY] with 0 acyclic try fencerel(SYNC) with 0", "POWER"),
        ("let unused = LWSYNC acyclic po", "POWER"),
        ("acyclic po flag ~empty NA as plain", "C"),
    ],
)
def test_the_architecture_is_the_titles_or_else_that_of_the_sets_in_use(text, name):
    assert mmsat.parse_model(text).architecture.name == name


@pytest.mark.parametrize("generate", [random_cat, realistic_cat])
def test_a_model_survives_the_way_to_a_worker(generate):
    for seed in range(settings().max_examples):
        rng = random.Random(seed)
        model = mmsat.parse_model(generate(rng, rng.choice(EVERY_ARCHITECTURE)))
        copy = pickle.loads(pickle.dumps(model))
        assert (copy.axioms, copy.flags) == (model.axioms, model.flags)
        assert copy.architecture is model.architecture


@pytest.mark.parametrize(("name", "file"), [("rvwmo", "riscv"), ("power", "ppc"), ("rc11", "rc11")])
def test_herds_own_files_give_herds_verdicts(name, file):
    model = mmsat.load_model(public(f"cat/{file}.cat"))
    for case in marked():
        if case.model == name:
            assert allows(model, case.trace) == (case.verdict == "consistent"), case.text


@pytest.mark.parametrize(("file", "name"), [("aarch64-2017", "AArch64"), ("x86tso", "x86")])
def test_herds_other_files_order_by_their_fences(file, name):
    model = mmsat.load_model(public(f"cat/{file}.cat"))
    buffered = "0: x := 1\n0: fence\n0: y == 0\n1: y := 1\n1: x == 0"
    assert model.architecture.name == name
    assert allows(model, buffered)
    assert not allows(model, buffered.replace("y := 1", "y := 1\n1: fence"))


def test_the_manuals_example_is_tso():
    (text,) = re.findall(r"(?s)```cat\n(.*?)```", (ROOT / "docs" / "cat.md").read_text("utf-8"))
    model = mmsat.parse_model(text)
    for case in verdicts()[:200]:
        assert allows(model, case.trace) == ("tso" in case.allowed), case.text
