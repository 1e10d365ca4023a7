"""Cores and proofs under axioms, confronted with executions of the whole trace."""

import copy
import random
from itertools import islice

import pytest
from candidates import candidates
from confront import confront, taken
from corpus import herds_model, marked
from random_cats import EVERY_ARCHITECTURE, random_cat, realistic_cat
from replay import FlawedProofError, nodes, values_of
from strategies import random_cycle, random_trace

from mmsat.backends.solvers import resolve
from mmsat.budget import Budget
from mmsat.checking import check
from mmsat.decide import Decision, Verdict, refusal
from mmsat.evidence import Conflict, Refutation
from mmsat.explain.lemmas import lemmas_of
from mmsat.formats import parse
from mmsat.model.catalogue import parse_model
from mmsat.result import Result
from mmsat.verify import find_gap
from mmsat.workloads.machines import Shape, simulate

UNWRITTEN = """
let unwritten = [R] ; (po-loc \\ (po-loc ; [W] ; po-loc)) ; [R]
let overwrite = po-loc ; [W]
acyclic unwritten | overwrite | rfe | co | fr
acyclic po-loc \\ R * R | rf | co | fr
"""
IN_A_ROW = "0: x := 1 plain\n0: x == 2\n1: x := 2\n1: x == 3\n2: x := 3 release"
NOT_FIRST_AND_LAST = "C\nacyclic po-loc | rf | co | fr\nempty [NA \\ IW] ; co ; [REL]"
NEITHER_WAY = "empty W \\ IW\n~empty W \\ IW"
ECHO = "1: [b] y == 1\n1: x := 1 data=b"
BRANCHES = "acyclic ctrl ; [W] | data | rf"


def judge(trace, model, proof):
    confront(model, proof, islice(candidates(taken(trace, model)), 40))


def explained(trace, model):
    """The result, once all that it says has been checked."""
    result = check(trace, model)
    if not result and result.proof is None:  # it may take a case for every execution
        assert any(axiom.negated for axiom in model.axioms), f"{model.text}\n{result}"
        assert not check(parse(result.core_text()), model, backend="sat")
    elif not result:
        judge(trace, model, result.proof)
        core = result.explanation.core.taken.trace
        lemmas = lemmas_of(result.explanation.proof, core, model)
        assert find_gap(core, model, Refutation(lemmas, resolve), Budget()) is None
        printed = parse(result.core_text())
        assert shape(printed) == shape(result.explanation.core.trace)
        assert not check(printed, model, backend="sat")
        assert len(result.to_text().splitlines()) > len(result.core)
        assert result.minimal
        assert result.unexplained is None
    return result


def refuted(text, axioms, suspects):
    decision = Decision(Verdict.INCONSISTENT, conflict=Conflict(lambda: suspects))
    return Result(parse(text), parse_model(axioms), decision)


def shape(trace):
    names = [(trace.threads[t], trace.locations[x] if x >= 0 else "") for t, x in places(trace)]
    depends = zip(trace.dependency, trace.dependency_read, trace.dependency_event, strict=True)
    return names, sorted(depends), [[*column] for column in (trace.kind, trace.sort, trace.stored)]


def places(trace):
    return zip(trace.thread, trace.location, strict=True)


@pytest.mark.parametrize("name", ["rvwmo", "armv8", "power", "rc11"])
def test_every_explanation_of_the_marked_traces_is_true(name):
    cases = [case for case in marked() if (case.model, case.verdict) == (name, "inconsistent")]
    proofs = [explained(case.trace, herds_model(name)).proof for case in cases]
    assert values_of("kind", proofs) == {"axiom"}


@pytest.fixture(scope="module")
def results():
    rng, found = random.Random(5), [explained(parse(IN_A_ROW), parse_model(NOT_FIRST_AND_LAST))]
    found.append(explained(parse("0: maybe x := 1"), parse_model(NEITHER_WAY)))
    while len(found) < 400:
        marks = rng.choice(EVERY_ARCHITECTURE)
        model = parse_model(rng.choice([random_cat, realistic_cat])(rng, marks))
        for text in (
            random_trace(rng, events=8, locations=2, marks=marks),
            random_cycle(rng, marks, 3),
        ):
            if not refusal(parse(text), model) and (result := explained(parse(text), model)).proof:
                found.append(result)
    return found


def test_random_axioms_reach_every_sort_of_step(results):
    proofs = [result.proof for result in results]
    assert values_of("test", proofs) == {
        sign + test for sign in ("", "~") for test in ("acyclic", "irreflexive", "empty")
    }
    assert values_of("on", proofs) == {"source", "last", "first", "happened"}
    assert values_of("reason", proofs) == {
        *("rule", "source", "overwritten", "initial", "final", "assumed", "forced", "transitive")
    }
    keys = {key for node in nodes(proofs) for key in node}
    assert keys >= {"given", "parts", "marks", "from_half", "event"}


def test_every_proof_under_random_axioms_can_be_drawn(results):
    for result in results[::4]:
        assert 'class="proof"' in result.to_html(), result.unexplained


def turn_an_edge(node):
    is_plain = node.get("reason") == "source" and node["from"] != node["to"]
    return is_plain and not node.update({"from": node["to"], "to": node["from"]})


def misname_a_rule(node):
    return "name" in node and not node.update(name="no such rule")


def misname_an_axiom(node):
    return "axiom" in node and not node.update(axiom="no such axiom")


def drop_every_case(node):
    return "cases" in node and not node.update(cases=[])


def pass_off_as_assumed(node):
    return node.get("reason") == "forced" and not node.update(reason="assumed")


@pytest.mark.parametrize(
    "tamper", [turn_an_edge, misname_a_rule, misname_an_axiom, drop_every_case, pass_off_as_assumed]
)
def test_the_confrontation_rejects_most_tampered_proofs(results, tamper):
    """The rest are changed where none of the executions that it tries leads."""
    caught = []
    for result in results:
        proof = copy.deepcopy(result.proof)
        if any(map(tamper, nodes(proof))):
            try:
                judge(result.trace, result.model, proof)
                caught.append(False)
            except FlawedProofError:
                caught.append(True)
    assert sum(caught) > len(caught) * 0.6


@pytest.mark.parametrize("padding", [0, 3000])
def test_a_core_keeps_the_write_that_takes_a_pair_out_of_a_rule(padding):
    text = "0: x == 1\n" + "0: z == 0\n" * padding + "0: x := 2\n0: x == 3\n1: x := 3\n1: x := 1"
    write = padding + 1
    result = refuted(text, UNWRITTEN, [0, write + 1, write + 2, write + 3])
    assert result.core == [1, *range(write + 1, write + 5)]
    assert "unwritten" not in values_of("name", result.proof)
    assert (result.proof["kind"], result.minimal) == ("axiom", True)


def test_a_core_that_fails_only_once_it_is_cut_out_is_passed_over():
    excused = "0: x == 1\n0: x := 2\n0: x == 0\n1: x := 1\n"
    guilty = "2: [a] y == 1\n2: z := 1 data=a\n3: [b] z == 1\n3: y := 1 data=b"
    axiom = "acyclic singlestep(po-loc) & R * R | rf | fr | data"
    assert refuted(excused + guilty, axiom, [0, 2, 3]).core == [5, 6, 7, 8]


def test_an_update_is_not_relaxed_into_a_rule_that_is_not_about_it():
    model = parse_model(
        "let plain = [W] ; po ; [W \\ R]\nlet atomic = po ; [R & W]\n"
        "acyclic plain | atomic | [R] ; po | rf | fr"
    )
    result = explained(parse("0: x := 1\n0: add y 1 -> 0\n1: y == 1\n1: x == 0"), model)
    assert result.relaxed == []
    assert values_of("name", result.proof) == {"atomic"}


def test_the_line_that_has_the_branch_stays():
    text = f"0: [a] x == 1\n0: z := 7\n0: z := 8 ctrl=a\n0: z := 9\n0: y := 1\n{ECHO}"
    result = explained(parse(text), parse_model(BRANCHES))
    assert result.core == [1, 3, 5, 6, 7]
    assert values_of("through", result.proof) == {3}


def test_a_branch_may_stand_on_a_fence_that_the_model_ignores():
    text = f"0: [a] x == 1\n0: fence r,r ctrl=a\n0: y := 1\n{ECHO}"
    assert explained(parse(text), parse_model(BRANCHES)).core == [1, 2, 3, 4, 5]


def test_a_printed_core_drops_the_words_that_name_other_lines():
    text = "0: [a] z == 0\n0: [b] x == 0\n0: x := 1 rmw=b addr=a\n0: x == 0"
    result = explained(parse(text), parse_model("RISCV\nacyclic po-loc | rf | co | fr"))
    assert result.core_text() == "0: x := 1 reserved\n0: x == 0\n"


@pytest.mark.parametrize("name", ["rvwmo", "armv8", "power", "rc11"])
def test_a_planted_bug_takes_a_few_lines(name):
    for seed in range(2):
        text = simulate(name, Shape(ops=300, threads=4, seed=seed, bug=True))
        result = check(parse(text), herds_model(name))
        assert len(result.core) <= 12
        assert result.proof
