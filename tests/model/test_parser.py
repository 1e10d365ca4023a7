"""The model notation: what it means, its errors and its limits."""

from dataclasses import astuple

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

from mmsat.errors import InputError
from mmsat.model.catalogue import parse_model
from mmsat.model.relations import Closure, Path, Step, Union
from mmsat.model.tokens import MAX_CHARACTERS
from mmsat.model.views.expressions import MAX_NESTING, MAX_TERMS
from mmsat.model.views.parser import MAX_FAMILIES, MAX_RULES

RULE = "serialize all respecting "


def relation(text, definitions=""):
    return parse_model(definitions + RULE + text).families[0].rules[0].relation


def error_of(text):
    with pytest.raises(InputError) as error:
        parse_model(text, file="my.model")
    return error.value


def test_closure_binds_tighter_than_composition_and_that_tighter_than_union():
    assert relation("po | rf ; rt+") == Union((Step.PO, Path((Step.RF, Closure(Step.RT)))))


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("[R | W & F] ; po", "[R | (W & F)] ; po"),
        ("[R] ; [W] ; po", "[R & W] ; po"),
        ("(po ; rf) ; rt", "po ; (rf ; rt)"),
        ("(po | rf) | rt", "po | (rf | rt)"),
        ("po++", "po+"),
        ("[R | W | F] ; po", "[all] ; po"),
    ],
)
def test_equal_spellings_give_one_tree(text, same):
    assert relation(text) == relation(same)


def test_a_name_stands_for_its_value_in_brackets():
    definitions = "let either = po | rf let rmw = R & W "
    assert relation("[rmw] ; either", definitions) == relation("[R & W] ; (po | rf)")


def test_layout_comments_and_the_case_of_keywords_change_nothing():
    plain = parse_model("for each thread t serialize W | t respecting po forwarding agreeing")
    loose = parse_model(
        "FOR Each Thread me # é\r\n\tSerialize W|me\r\nRESPECTING\r\npo Forwarding\r\nAgreeing"
    )
    assert astuple(loose.families[0]) == astuple(plain.families[0])
    assert loose.agreeing


def test_a_rule_without_a_label_is_labelled_as_written():
    model = parse_model(RULE + '[R] ;  # reads\n po respecting rf as "a # b"')
    assert [rule.label for rule in model.families[0].rules] == ["[R] ; po", "a # b"]


def test_the_opening_comment_is_the_summary():
    assert parse_model("# One\n# two.\n#\n# More.\nserialize all").summary == "One two."


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("^", "found the end of the file, expected 'serialize'"),
        ("let a = po^", "found the end of the file, expected 'serialize'"),
        ("^serialise all", "found 'serialise', expected 'serialize'"),
        ("serialize all\n  ^respect po", "expected 'respecting', 'forwarding'"),
        ("serialize ^po", "found a relation, expected a set"),
        ("serialize ^w", "found 'w', expected a known name"),
        ("serialize ^R", "every write"),
        ("serialize W | ^t", "expected a known name"),
        ("for each thread t serialize ^t", "every write"),
        ("for each thread t serialize all\nserialize W | ^t", "expected a known name"),
        ("for ^thread t serialize all", "expected 'each'"),
        ("for each ^core c serialize all", "expected 'thread' or 'location'"),
        ("for each thread t and ^thread u serialize all", "expected 'location'"),
        ("for each thread ^serialize all", "expected a name for the thread"),
        ("for each thread ^W serialize all", "'W' is already defined"),
        ("for each location x serialize ^all", "add '& x'"),
        ("for each location x serialize x respecting ^[x] ; po", "use po-loc"),
        ("let ^po = rf", "'po' is already defined"),
        ("let ^as = rf", "expected a name"),
        ("let a ^po", "expected '='"),
        ("let a = ^a", "expected a known name"),
        (RULE + "^W", "write a set as [S]"),
        (RULE + "po | ^W", "write a set as [S]"),
        (RULE + "^W ; po", "write a set as [S]"),
        (RULE + "^po & rf", "found a relation, expected a set"),
        (RULE + "[^po]", "found a relation, expected a set"),
        (RULE + "(po | rf^", "expected ')'"),
        (RULE + "[R ^as", "expected ']'"),
        (RULE + "po ; ^; rf", "expected a set or a relation"),
        (RULE + "po^*", "found '*'"),
        (RULE + "^[R]", "relates an event to itself"),
        (RULE + "po ; ^(rf | [R])+", "relates an event to itself"),
        (RULE + "po as ^order", "straight double quotes"),
        (RULE + "po as ^“order”", "straight double quotes"),
        (RULE + 'po as ^"order\n"', "straight double quotes"),
        (RULE + "^superseded", "'superseded' must be"),
        (RULE + "^(rf | superseded)+", "'superseded' must be"),
        (RULE + "^(po | rf ; superseded)+", "'superseded' must be"),
        (RULE + "^[R] ; (po | superseded)+", "'superseded' must be"),
        (RULE + "^((po | superseded)+ | po)+", "'superseded' must be"),
        ("serialize all implies sc,^", "expected a model's name"),
    ],
)
def test_an_error_gives_its_place_and_its_cause(marked, reason):
    before = marked.partition("^")[0].split("\n")
    error = error_of(marked.replace("^", ""))
    assert str(error).startswith(f"my.model:{len(before)}:{len(before[-1]) + 1}: ")
    assert reason in error.reason


def doubled(times):
    lines = [f"let a{n + 1} = a{n} ; a{n}\n" for n in range(times)]
    return "".join(["let a0 = po\n", *lines, f"{RULE}a{times}"])


def nested_by_names(depth):
    lines = [f"let a{n + 1} = a{n} {';|'[n % 2]} po\n" for n in range(depth)]
    return "".join(["let a0 = po\n", *lines, f"{RULE}a{depth}"])


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: "serialize all #".ljust(n, "#"), MAX_CHARACTERS),
        (lambda n: "serialize all\n" * n, MAX_FAMILIES),
        (lambda n: "serialize all" + " respecting po" * n, MAX_RULES),
        (lambda n: RULE + " ; ".join(["po"] * n), MAX_TERMS),
        (lambda n: RULE + "(" * (n - 1) + "po" + ")" * (n - 1), MAX_NESTING),
        (nested_by_names, MAX_NESTING),
    ],
)
def test_a_limit_admits_what_reaches_it_and_names_itself_past_that(make, limit):
    assert parse_model(make(limit)).families
    assert f"limit of {limit:,}" in error_of(make(limit + 1)).reason


def test_names_that_double_a_relation_are_stopped_at_the_first_that_is_too_large():
    assert error_of(doubled(1000)).line == 9


def test_brackets_that_never_close_do_not_exhaust_the_stack():
    assert "limit" in error_of(RULE + "(" * 60_000).reason


@given(strategies.model_texts(), st.integers(0, 200), st.text('[]()|&;+=,"# \nptxWR', max_size=3))
def test_a_damaged_file_is_a_model_or_an_error_at_one_of_its_lines(text, place, damage):
    assert parse_model(text).families
    damaged = text[: place % len(text)] + damage + text[place % len(text) + 1 :]
    try:
        parse_model(damaged)
    except InputError as error:
        assert 1 <= error.line <= damaged.count("\n") + 1  # noqa: PT017
