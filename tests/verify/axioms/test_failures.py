"""Failures of axioms refute every inconsistent trace, and no consistent one."""

import random
from functools import cache
from itertools import pairwise, permutations

import pytest
from candidates import Candidate, tiny_case
from hypothesis import settings

import mmsat
from mmsat import certify
from mmsat.budget import Budget
from mmsat.evidence import Count, Failure, Refutation, Tally, events_in, renamed
from mmsat.kinds import INITIAL
from mmsat.verify import find_gap

SC = mmsat.parse_model("acyclic po | rf | co | fr as sc")
OPEN = "don't contradict"


def gap(trace, model, lemmas):
    return find_gap(trace, model, Refutation(lemmas, certify.resolve), Budget())


def holds(trace, model, lemma):
    """Whether the verifier takes the lemma itself."""
    found = find_gap(trace, model, Refutation([lemma], lambda *_: []), Budget())
    return found is None or OPEN in found


@cache
def cases():
    """Each with its candidates that end right, and those of them that the model allows."""
    rng, found = random.Random(3), []
    for grouped in [False] * 4 * settings().max_examples + [True] * 2 * settings().max_examples:
        text, trace, model, candidates = tiny_case(rng, limit=30, grouped=grouped)
        candidates = [*filter(Candidate.ends_right, candidates)]
        allowed = [candidate for candidate in candidates if not candidate.broken(model)]
        found.append((text, trace, model, candidates, allowed))
    return found


def failure(candidate, axiom):
    return Failure(axiom, candidate.sources, candidate.pairs, candidate.present, candidate.omitted)


def weaker(rng, lemma):
    """Without one of its assumptions, if it has that kind."""
    field = rng.choice(Failure._fields[1:])
    items = list(lemma.sources.items() if field == "sources" else getattr(lemma, field))
    kept = rng.sample(items, max(len(items) - 1, 0))
    return lemma._replace(**{field: dict(kept) if field == "sources" else kept})


def generalized(rng, trace, model, lemma):
    for _ in range(8):
        if holds(trace, model, attempt := weaker(rng, lemma)):
            lemma = attempt
    return lemma


def covers(lemma, candidate):
    return (
        lemma.sources.items() <= candidate.sources.items()
        and {*lemma.orders} <= {*candidate.pairs}
        and {*lemma.present} <= {*candidate.present}
        and {*lemma.omitted} <= {*candidate.omitted}
    )


def test_lemmas_that_cover_every_candidate_are_a_refutation_and_no_fewer_are():
    rng, refuted, reopened = random.Random(1), 0, 0
    for text, trace, model, candidates, allowed in cases():
        lemmas = []
        for candidate in candidates:
            if candidate not in allowed and not any(covers(lemma, candidate) for lemma in lemmas):
                whole = failure(candidate, rng.choice(candidate.broken(model)))
                assert holds(trace, model, whole), text
                lemmas.append(generalized(rng, trace, model, whole))
        found = gap(trace, model, lemmas)
        assert OPEN in found if allowed else found is None, text
        if lemmas and not allowed:
            assert OPEN in gap(trace, model, lemmas[:-1]), text
            refuted, reopened = refuted + 1, reopened + (len(lemmas) > 1)
    assert refuted > 50
    assert reopened > 10


def test_a_lemma_that_passes_covers_no_execution_that_satisfies_its_axiom():
    rng, passed, refused = random.Random(2), 0, 0
    for text, trace, model, candidates, _ in cases():
        for candidate in candidates[:4]:
            lemma = failure(candidate, rng.choice(model.axioms))
            for _ in range(6):
                lemma = weaker(rng, lemma)
                if not holds(trace, model, lemma):
                    refused += 1
                    break
                passed += 1
                covered = [other for other in candidates if covers(lemma, other)]
                assert not any(each.relations.satisfies(lemma.axiom) for each in covered), text
    assert min(passed, refused) > 300


def tampered(rng, model, lemma, size):
    """With one thing changed, perhaps to an event that does not exist."""
    a, b = (rng.randint(-2, size) for _ in range(2))
    return rng.choice(
        [
            lemma._replace(axiom=rng.choice([*model.axioms, *SC.axioms])),
            lemma._replace(sources={**lemma.sources, a: b}),
            lemma._replace(orders=[*lemma.orders[1:], (a, b)]),
            lemma._replace(orders=[pair[::-1] for pair in lemma.orders]),
            lemma._replace(present=[a]),
            lemma._replace(omitted=[a]),
            lemma._replace(present=lemma.omitted, omitted=lemma.present),
            weaker(rng, lemma),
            Count(rng.choice(list(Tally)), rng.choice([(), (a,), (a, b)])),
        ]
    )


def test_all_the_tampered_lemmas_that_pass_on_a_consistent_trace_still_refute_nothing():
    rng, tried = random.Random(4), 0
    for text, trace, model, candidates, allowed in cases():
        if allowed:
            lemmas = [failure(each, axiom) for each in candidates for axiom in model.axioms]
            lemmas = [tampered(rng, model, rng.choice(lemmas), trace.size) for _ in range(40)]
            passed = [lemma for lemma in lemmas if holds(trace, model, lemma)]
            assert OPEN in gap(trace, model, passed), text
            tried += len(passed)
    assert tried > 500


def test_the_order_of_writes_is_transitive_however_long_the_cycle():
    size, model = 6, mmsat.parse_model("empty co^-1 & singlestep(po)")
    trace = mmsat.parse("".join(f"0: x := {n}\n" for n in range(size)) + "final x == 0")
    lemmas = [Failure(model.axioms[0], {}, [(b, a)]) for a, b in pairwise(range(size))]
    assert gap(trace, model, lemmas) is None
    assert OPEN in gap(trace, model, lemmas[1:])


def test_a_lemma_for_each_permutation_needs_only_its_neighbours():
    trace, model = mmsat.parse("0: x := 1\n" * 4), mmsat.parse_model("empty co ; co ; co ; co")
    lemmas = [Failure(model.axioms[0], {}, [*pairwise(each)]) for each in permutations(range(4))]
    assert gap(trace, model, lemmas) is None
    assert OPEN in gap(trace, model, lemmas[1:])


@pytest.mark.parametrize(
    "text",
    [
        "0: x == 1",
        "0: x := 1\nfinal x == 0",
        "0: x := 1\nfinal x == 2",
        "0: maybe x := 1\n1: x == 1\nfinal x == 0",
    ],
)
def test_a_trace_without_a_candidate_needs_no_lemma(text):
    assert gap(mmsat.parse(text), SC, []) is None


def test_a_negated_axiom_fails_only_if_nothing_that_is_open_could_save_it():
    trace, model = mmsat.parse("0: x := 0\n1: x == 0"), mmsat.parse_model("~empty [W \\ IW] ; rf")
    assert not holds(trace, model, Failure(model.axioms[0], {}, []))
    assert holds(trace, model, Failure(model.axioms[0], {1: INITIAL}, []))


def test_a_lemma_says_nothing_about_an_uncertain_events_other_fate():
    trace = mmsat.parse("0: maybe x := 1")
    for test, fate in (("empty", "present"), ("~empty", "omitted")):
        model = mmsat.parse_model(f"{test} W \\ IW")
        assert OPEN in gap(trace, model, [Failure(model.axioms[0], {}, [], **{fate: [0]})])


def test_updates_may_share_a_source_unless_an_axiom_says_otherwise():
    trace = mmsat.parse("0: { x == 0; x := 1 }\n1: { x == 0; x := 2 }")
    assert gap(trace, mmsat.parse_model("acyclic po"), [Count(Tally.UPDATES, [0, 1])])


@pytest.mark.parametrize(
    ("lemma", "expected"),
    [
        (Failure(mmsat.parse_model("empty po").axioms[0], {}, []), "does not have"),
        (Failure(SC.axioms[0], {}, []), "'sc' need not fail"),
        (Failure(SC.axioms[0], {}, [(0, 2)]), "different locations"),
        (Failure(SC.axioms[0], {}, [(0, 3)]), "of another kind"),
        (Failure(SC.axioms[0], {0: 1}, []), "of another kind"),
        (Failure(SC.axioms[0], {3: 9}, []), "does not exist"),
        (Failure(SC.axioms[0], {}, [], omitted=[0]), "of another kind"),
        (Failure(SC.axioms[0], {}, [(1, 0)]), OPEN),
    ],
)
def test_a_broken_failure_is_named(lemma, expected):
    trace = mmsat.parse("0: x := 1\n0: x := 2\n1: y := 1\n1: y == 1")
    assert expected in gap(trace, SC, [lemma])


def test_a_failure_is_renamed_in_every_part():
    lemma = Failure(SC.axioms[0], {0: INITIAL, 1: 2}, [(INITIAL, 2), (2, 3)], [4], [5])
    (moved,) = renamed([lemma], range(10, 16))
    assert moved[1:] == ({10: INITIAL, 11: 12}, [(INITIAL, 12), (12, 13)], [14], [15])
    assert events_in([moved]) == set(range(10, 16))
