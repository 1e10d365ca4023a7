import copy
import random

import pytest
from corpus import MODELS, RARE_PROOFS, atomics, public, verdicts
from replay import FlawedProofError, nodes, replay, values_of
from strategies import ALL_FEATURES, FEATURES, random_model, random_queues, random_trace

from mmsat.checking import check
from mmsat.decide import refusal
from mmsat.evidence import Reason
from mmsat.explain.proof import Topic
from mmsat.formats import parse, read
from mmsat.model.catalogue import load_model, parse_model


def proved(trace, model):
    """The JSON of an inconsistent verdict, once its proof has been replayed and worded."""
    result = check(trace, model)
    if result.verdict != "inconsistent":
        return None
    record = result.to_json()
    replay(trace, result.model, record)
    assert len(result.to_text().splitlines()) > len(record["blame"])
    return {key: value for key, value in record.items() if key != "scene"}


@pytest.fixture(scope="module")
def proofs():
    """Traces of every sort, each with its model and its replayed proof."""
    rng = random.Random(4)
    asked = [(parse(text), load_model(model)) for text, model in RARE_PROOFS.items()]
    asked += [(parse(random_queues(rng)), load_model("linearizable")) for _ in range(250)]
    for _ in range(900):
        waits = rng.random() < 0.2
        trace = parse(random_trace(rng, ALL_FEATURES if waits else FEATURES, 14, 4, 2))
        built_in = load_model(rng.choice([*MODELS, "linearizable", "pc", "sra"]))
        asked.append((trace, rng.choice([built_in, parse_model(random_model(rng, waits))])))
    found = ((t, model, proved(t, model)) for t, model in asked if not refusal(t, model))
    return [each for each in found if each[2]]


def test_random_traces_reach_every_sort_of_step(proofs):
    records = [record for _, _, record in proofs]
    assert values_of("reason", records) == set(Reason) - {Reason.RESERVED}
    # Only axioms ask whether an event happened, and only scenes whose turn it was.
    assert values_of("on", records) == set(Topic) - {Topic.HAPPENED, Topic.TURN}
    assert values_of("step", records) == {"po", "po-loc", "po-rt", "rf", "rt", "superseded"}
    assert values_of("kind", records) == {
        *("cycle", "cases", "unwritten", "lost-update", "wake-count", "woke-too-many")
    }


@pytest.mark.parametrize("model", MODELS)
def test_refutations_in_the_corpus_have_proofs(model):
    for case in verdicts()[MODELS.index(model) % 4 :: 4]:
        assert bool(proved(case.trace, model)) == (model not in case.allowed)


def test_every_refutation_of_atomics_has_a_proof():
    for case in atomics():
        assert bool(proved(case.trace, "sc")) == (not case.allowed)


def test_jepsen_violations_have_small_cores_and_proofs():
    histories = [next(read(path)) for path in sorted(public("jepsen/etcd").glob("*.log"))]
    records = list(filter(None, (proved(trace, "linearizable") for trace in histories)))
    assert len(records) == 79
    assert all(len(record["core"]) <= 40 and "minimal" not in record for record in records)


def drop_an_edge(node):
    return len(node.get("edges", ())) > 1 and node["edges"].pop()


def drop_a_case(node):
    return "cases" in node and node["cases"].pop()


def drop_a_lemma(node):
    return node.pop("because", None)


def misname_a_rule(node):
    return "label" in node and not node.update(label="no such rule")


def pass_off_as_assumed(node):
    return node.get("reason") == "rule" and not node.update(reason="assumed")


def hide_a_write(node):
    return node.get("kind") == "lost-update" and not node.update(writes=[])


@pytest.mark.parametrize(
    "tamper",
    [drop_an_edge, drop_a_case, drop_a_lemma, misname_a_rule, pass_off_as_assumed, hide_a_write],
)
def test_the_replay_rejects_a_tampered_proof(proofs, tamper):
    rejected = 0
    for trace, model, original in proofs[::2]:
        record = copy.deepcopy(original)
        if any(map(tamper, nodes(record))):
            with pytest.raises(FlawedProofError):
                replay(trace, model, record)
            rejected += 1
    assert rejected


def test_the_replay_rejects_a_proof_under_a_model_that_allows_the_trace():
    trace = parse("0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0")
    weaker = parse_model('serialize all respecting [R] ; po as "program order"')
    with pytest.raises(FlawedProofError):
        replay(trace, weaker, proved(trace, "sc"))


def test_a_stale_read_with_a_hundred_possible_sources_is_two_exclusions():
    lines = [f"{n % 7}: x := {n % 2} @ {2 * n}:{2 * n + 1}" for n in range(200)]
    lines[101] = "7: x == 1 @ 202:203"
    result = check(parse("\n".join(lines)), "linearizable")
    replay(result.trace, result.model, result.to_json())
    assert len(result.explanation.argument()[0].beneath) == 2
