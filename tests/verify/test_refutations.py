"""The verifier accepts the backends' refutations, and no refutation of a consistent trace."""

import random
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import permutations, product

import pytest
from corpus import MODELS, RARE_PROOFS, VIEWS_DISAGREE, atomics, public, verdicts
from hypothesis import settings
from strategies import ALL_FEATURES, FEATURES, random_model, random_queues, random_trace

import mmsat
from mmsat import certify
from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.decide import decide, refusal
from mmsat.evidence import Conflict, Count, Cycle, Reason, Refutation, Tally
from mmsat.explain.lemmas import lemmas_of
from mmsat.explain.prover import prove
from mmsat.kinds import BLOCKED, INITIAL, NOTIFY, WOKEN
from mmsat.model.syntax import View
from mmsat.verify import find_gap
from mmsat.workloads.machines import Shape, simulate

STORE_BUFFERING = "0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0"


def gap(trace, model, lemmas, resolve=certify.resolve):
    return find_gap(trace, model, Refutation(lemmas, resolve), Budget())


def lemmas_for(trace, model):
    conflict = find_backend("lazy")(trace, model, Budget())
    if not isinstance(conflict, Conflict):
        return None
    lemmas = conflict.lemmas
    return lemmas() if lemmas else certify.find_lemmas(trace, model, conflict, Budget())


def random_case(rng, events):
    if rng.random() < 0.2:
        return random_queues(rng), mmsat.load_model("linearizable")
    one_view = rng.random() < 0.3
    text = random_trace(rng, ALL_FEATURES if one_view else FEATURES, events, 4, 2)
    built_in = mmsat.load_model("sc" if one_view else rng.choice(MODELS))
    return text, rng.choice([built_in, mmsat.parse_model(random_model(rng, one_view))])


@cache
def refutations():
    """Of random traces, from the default backend and from the prover behind explanations."""
    rng, found = random.Random(1), []
    rare = [(text, mmsat.load_model(model)) for text, model in RARE_PROOFS.items()]
    for text, model in [*rare, *(random_case(rng, 10) for _ in range(3000))]:
        trace = mmsat.parse(text)
        if not refusal(trace, model) and (lemmas := lemmas_for(trace, model)):
            explained = lemmas_of(prove(trace, model, Budget()), trace, model)
            found += [(text, model, lemmas), (text, model, explained)]
    return found


def test_both_provers_satisfy_the_verifier_and_use_every_reason():
    used = set()
    for text, model, lemmas in refutations():
        assert gap(mmsat.parse(text), model, lemmas) is None, (text, model.text)
        for lemma in lemmas:
            used.update([lemma.tally] if isinstance(lemma, Count) else dict(lemma.edges))
    assert used == {*Reason, *Tally} - {Reason.RESERVED, Tally.LOCK}


def every_short_lemma(rng, trace, model, witness):
    """Each edge against the reverse order, each cycle of three, and each count; most are false."""
    events = [INITIAL, *range(trace.size)]
    paths = [path for length in (2, 3) for path in product(events, repeat=length)]
    queued = [event for event in events[1:] if trace.kind[event] & (WOKEN | BLOCKED | NOTIFY)]
    view = rng.choice(model.views(trace.thread_count))
    sources = {read: w for read, w in enumerate(witness.sources) if w >= INITIAL}
    edges = [*product(Reason, paths)]
    edges += product((Reason.QUEUED_FIRST, Reason.WOKEN_FIRST), product(queued, repeat=4))
    for reason, path in edges:
        back = [(Reason.ASSUMED, (path[-1], path[0]))] * (path[0] != path[-1])
        yield Cycle(view, [(reason, path), *back], sources)
    for a, b, c in permutations(events[1:], 3):
        yield Cycle(view, [(Reason.ASSUMED, pair) for pair in ((a, b), (b, c), (c, a))], {})
    counts = [tally for tally in Tally if tally is not Tally.LOCK]  # it changes what the rest mean
    for tally, path in product(counts, [(), *zip(events), *paths]):
        yield Count(tally, path)


def test_all_the_lemmas_that_pass_on_a_consistent_trace_still_refute_nothing():
    rng, count = random.Random(4), 0
    while count < settings().max_examples // 2:
        text, model = random_case(rng, 6)
        trace = mmsat.parse(text)
        if trace.size > 6 or refusal(trace, model) or not (result := mmsat.check(trace, model)):
            continue
        count += 1
        lemmas = every_short_lemma(rng, trace, model, result.decision.witness)
        gaps = ((lemma, gap(trace, model, [lemma], lambda *_: [])) for lemma in lemmas)
        passed = [lemma for lemma, found in gaps if found is None or "contradict" in found]
        assert "don't contradict" in gap(trace, model, passed), (text, model.text)


def edited(rng, text):
    """The same events, with one thing about one of them changed."""
    lines = text.splitlines()
    at = rng.randrange(len(lines))
    changes = [
        (r"(?<= )-?\d+", lambda match: str(int(match[0]) + rng.choice([-2, -1, 1, 2]))),
        (r"(?<=:)\d+", lambda match: str(int(match[0]) + 3)),
        (r"^\d", lambda _: str(rng.randrange(5))),
        (r"x\d", lambda _: f"x{rng.randrange(3)}"),
        (r"==|:=", lambda match: "==" if match[0] == ":=" else ":="),
        (r"(?=x\d :=|<)", lambda _: "maybe "),
        (r"ok|blocked", lambda _: rng.choice(["ok", "blocked", "timed-out"])),
        (r"^(final|init|\w+ ->).*", lambda _: ""),
    ]
    pattern, change = rng.choice(changes)
    if matches := list(re.finditer(pattern, lines[at])):
        match = rng.choice(matches)
        lines[at] = lines[at][: match.start()] + change(match) + lines[at][match.end() :]
    return "\n".join(lines)


def tampered(rng, lemmas, size):
    """With one reason, event or source changed, perhaps to one that does not exist."""
    lemmas = list(lemmas)
    at = rng.randrange(len(lemmas))
    lemma, event = lemmas[at], rng.randint(-2, size)
    if isinstance(lemma, Count):
        lemmas[at] = Count(rng.choice(list(Tally)), [*lemma.events[1:], event])
        return lemmas
    edges, sources = list(lemma.edges), dict(lemma.sources)
    place = rng.randrange(len(edges))
    reason, events = edges[place]
    match rng.randrange(4):
        case 0:
            edges[place] = rng.choice(list(Reason)), events
        case 1:
            edges[place] = rng.choice([reason, *Reason]), (events[0], event, events[-1])
        case 2:
            old = rng.choice(events)
            edges = [(why, tuple(event if e == old else e for e in path)) for why, path in edges]
        case 3:
            sources[rng.choice([*sources, event])] = rng.choice([INITIAL, *events])
    lemmas[at] = Cycle(lemma.view, edges, sources)
    return lemmas


def test_no_refutation_passes_for_a_trace_that_an_edit_made_consistent():
    rng, rejected = random.Random(2), 0
    for (text, model, lemmas), _ in product(refutations(), range(12)):
        try:
            trace = mmsat.parse(edited(rng, text))
        except mmsat.InputError:
            continue
        if not refusal(trace, model) and mmsat.check(trace, model):
            for _ in range(6):
                assert gap(trace, model, lemmas), (text, model.text)
                assert gap(trace, model, tampered(rng, lemmas, trace.size)), (text, model.text)
            rejected += 1
    assert rejected > 400


def under(model, lemmas):
    (family, *_) = model.families
    return [
        lemma._replace(view=View(family, max(lemma.view.thread, 0) if family.per_thread else -1))
        if isinstance(lemma, Cycle)
        else lemma
        for lemma in lemmas
    ]


def test_no_refutation_passes_under_a_model_that_allows_the_trace():
    rng, rejected = random.Random(3), 0
    for text, _, lemmas in refutations():
        trace = mmsat.parse(text)
        for _ in range(6):
            model = mmsat.parse_model(random_model(rng, trace.waits))
            if not refusal(trace, model) and mmsat.check(trace, model):
                assert gap(trace, model, under(model, lemmas)), (text, model.text)
                rejected += 1
    assert rejected > 1000


@pytest.mark.parametrize(
    ("edges", "sources", "expected"),
    [
        ([], {}, "empty cycle"),
        ([(Reason.RULE, (0,))], {}, "empty cycle or edge"),
        ([(Reason.RULE, (0, 1))], {}, "does not close"),
        ([(Reason.RULE, (0, 1)), (Reason.RULE, (2, 0))], {}, "breaks off"),
        ([(Reason.RULE, (0, 4)), (Reason.RULE, (4, 0))], {}, "does not exist"),
        ([(Reason.RULE, (0, 1)), (Reason.RULE, (1, 0))], {}, "'rule' on the lines [2, 1]"),
        ([(Reason.RULE, (0, 1)), (Reason.SOURCE, (1, 0))], {0: 1}, "no reservation"),
        ([(Reason.RULE, (0, 1)), (Reason.ASSUMED, (1, 0))], {}, "don't contradict"),
    ],
)
def test_a_broken_cycle_is_named(edges, sources, expected):
    sc = mmsat.load_model("sc")
    assert expected in gap(mmsat.parse(STORE_BUFFERING), sc, [Cycle(*sc.views(2), edges, sources)])


def test_a_cycle_in_another_models_view_is_refused():
    trace = mmsat.parse(STORE_BUFFERING)
    lemmas = lemmas_for(trace, mmsat.load_model("sc"))
    assert "does not have" in gap(trace, mmsat.load_model("tso"), lemmas)


def test_views_share_an_order_of_writes_only_if_they_agree():
    trace, pc = mmsat.parse(VIEWS_DISAGREE), mmsat.load_model("pc")
    lemmas = lemmas_for(trace, pc)
    assert gap(trace, pc, lemmas) is None
    assert "don't contradict" in gap(trace, replace(pc, agreeing=False), lemmas)


def every_order_fails(count):
    """Known sources, but every order of each location's two writes has a cycle of its own."""
    lines = [f"w{x}{v}: x{x} := {v}" for x in range(count) for v in (1, 2)]
    for choice in product((1, 2), repeat=count):
        name = "".join(map(str, choice))
        for x, value in enumerate(choice):
            following = (x + 1) % count
            lines += [
                f"r{name}{x}: x{x} == {3 - value}",
                f"r{name}{x}: x{following} == {choice[following]}",
            ]
    return mmsat.parse("\n".join(lines))


def test_a_refutation_that_needs_resolution_fails_without_it_or_without_any_lemma():
    trace, sc = every_order_fails(3), mmsat.load_model("sc")
    lemmas = lemmas_for(trace, sc)
    assert gap(trace, sc, lemmas) is None
    assert "don't contradict" in gap(trace, sc, lemmas, lambda *_: [])
    assert "does not follow" in gap(trace, sc, lemmas, lambda *_: [[]])
    assert "don't contradict" in gap(trace, sc, lemmas[1:])


@pytest.mark.parametrize("backend", ["lazy", "sat", "smt", "reference"])
def test_every_refutation_in_the_corpus_is_checked(backend):
    cases = [*product(verdicts(), MODELS), *product(atomics(), ["sc"])]
    for case, model in cases[:: 1 if backend == "lazy" else 23]:
        if model not in case.allowed:
            result = mmsat.check(case.trace, model, backend=backend)
            assert (result.verdict, result.checked) == ("inconsistent", True), (case.text, model)


@pytest.mark.parametrize("machine", ["sc", "tso", "ra", "pram"])
@pytest.mark.parametrize("flaw", ["bug", "misread"])
def test_classify_checks_every_refutation_of_a_long_trace(machine, flaw):
    trace = mmsat.parse(simulate(machine, Shape(ops=20_000, threads=6, **{flaw: True})))
    results = mmsat.classify(trace).values()
    assert Counter(result.verdict for result in results)["inconsistent"]
    assert all(result.checked for result in results)


def test_a_cycle_through_a_long_chain_of_updates_is_checked():
    lines = [f"{n % 5}: add n 1 -> {n}" for n in range(30_000)]
    result = mmsat.check(mmsat.parse("\n".join(["0: n := -1", *lines])), "ra")
    assert (result.verdict, result.checked) == ("inconsistent", True)


UNRELATED = [f"2: z := {n}" for n in range(1, 200)]
LOST_WAKE_UP = "0: wait x 0 -> ok\n0: y := 1\n1: y == 1\n1: notify x 1 -> 1"
FORCED_FINALS = [f"t{n}: maybe z{n} := 1\nfinal z{n} == 1" for n in range(30)]


@pytest.mark.parametrize("backend", ["lazy", "sat"])
@pytest.mark.parametrize(
    "lines",
    [
        [STORE_BUFFERING, *FORCED_FINALS],
        [LOST_WAKE_UP, *UNRELATED],
        [*(f"0: x{n} := 1\nfinal x{n} == {1 + (n == 7)}" for n in range(2000))],
        [*["0: x := 1"] * 2000, "0: x := 2", "final x == 1"],
    ],
)
def test_known_sources_are_checked_whatever_stands_beside_them(backend, lines):
    result = mmsat.check(mmsat.parse("\n".join(lines)), backend=backend)
    assert (result.verdict, result.checked) == ("inconsistent", True)


def test_a_proof_step_with_the_literal_zero_proves_nothing():
    assert gap(mmsat.parse("0: x := 1"), mmsat.load_model("sc"), [], lambda *_: [[0, 0]])


def test_the_refutations_of_real_histories_are_checked():
    histories = [next(mmsat.read(path)) for path in sorted(public("jepsen/etcd").glob("*.log"))]
    assert all(mmsat.check(history, "linearizable").checked for history in histories)


def test_a_refutation_beyond_the_reach_of_a_proof_says_that_it_is_unchecked(monkeypatch):
    monkeypatch.setattr(certify, "_WORK", 0)
    result = mmsat.check(mmsat.parse(STORE_BUFFERING), backend="sat")
    assert (result.verdict, result.to_json()["checked"]) == ("inconsistent", False)


@pytest.mark.parametrize("text", [STORE_BUFFERING, "0: x := 1\n1: x := 1\n2: x == 1"])
@pytest.mark.parametrize("lemmas", [None, list, lambda: [Count(Tally.UPDATES, [])]])
def test_a_false_refutation_is_unknown_and_called_a_bug(text, lemmas):
    tso = mmsat.load_model("tso")
    decision = decide(mmsat.parse(text), tso, lambda *_: Conflict(None, lemmas), Budget())
    assert (decision.verdict, decision.checked) == ("unknown", False)
    assert "bug in mmsat" in decision.reason
