"""What a `.cat` file is refused for, and its limits."""

import pickle
import random

import pytest
from hypothesis import settings
from random_cats import EVERY_ARCHITECTURE, random_cat

import mmsat
from mmsat.model.cat.evaluation import MAX_DEPTH, MAX_NAMES, MAX_PARTS
from mmsat.model.cat.grammar import MAX_NESTING
from mmsat.model.cat.parser import MAX_AXIOMS
from mmsat.model.tokens import MAX_CHARACTERS


def refusal_of(text):
    try:
        mmsat.parse_model(text, file="my.cat")
    except mmsat.InputError as error:
        return error
    return None


def error_of(text):
    return refusal_of(f"Title\n{text}")


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("acyclic po | pos", 14, "the name 'pos', which is not defined"),
        ("let unused = pos acyclic po", 14, "the name 'pos'"),
        ("acyclic [SYNC | LWSYNC | ISB]", 26, "'ISB', which is a set of AArch64 only"),
        ("acyclic try [FW] with 0", 14, "herd's 'FW', which is not supported"),
        ("acyclic po ; [B] ; po", 15, "herd's 'B'"),
        ("acyclic R", 9, "found a set, expected a relation"),
        ("acyclic po | R", 14, "found a set, expected a relation"),
        ("acyclic [po]", 10, "found a relation, expected a set"),
        ("acyclic po * W", 9, "found a relation, expected a set"),
        ("acyclic try [po] with 0", 14, "found a relation, expected a set"),
        ("acyclic fencerel", 9, "found a function"),
        ("acyclic po rf", 12, "an operand after po"),
        ("acyclic fencerel(F, F)", 9, "found 2 arguments of fencerel, expected 1"),
        ("acyclic (po", 12, "found the end of the file, expected ')'"),
        ("acyclic po |", 13, "expected a set or a relation"),
        ("acyclic po ~", 13, "expected 'let'"),
        ("acyclic po as", 14, "expected a name"),
        ("acyclic po $", 12, "found '$'"),
        ("acyclic po \N{UNION} rf", 12, "found '\N{UNION}'"),
        ("acyclic po (* never", 12, "a comment that never ends"),
        ("acyclic {po}", 9, "a set in braces"),
        ("let a = po", 11, "expected an axiom"),
        ("let a = po and a = rf", 16, "'a' twice"),
        ("let let = po", 5, "expected a name"),
        ("include cos.cat", 9, "in double quotes"),
        ("let rec a = po \\ a", 16, "subtracts or complements"),
        ("let rec a = ~a", 13, "subtracts or complements"),
        ("let rec f r = f r", 9, "a recursive function"),
        ("let rec a = let rec b = a | b in b", 27, "a 'let rec' inside another"),
        ("let rec a = po when acyclic a", 16, "'when', which is not supported"),
        ("with co from generate_cos(0)", 1, "'with', which is not supported"),
        ("procedure p(r) = acyclic r end", 1, "'procedure', which is not supported"),
        ('if "variant" acyclic po end', 1, "'if', which is not supported"),
        ("let a = match po with || {} -> 0 end", 9, "'match', which is not supported"),
        ("let a = po ++ rf", 12, "'++', which is not supported"),
        ("enum Kinds = 'a || 'b", 1, "'enum', which is not supported"),
    ],
)
def test_a_mistake_is_named_at_its_place(text, column, expected):
    error = error_of(text)
    assert expected in error.reason
    assert (error.file, error.line, error.column) == ("my.cat", 2, column)


def test_sets_that_suit_several_architectures_need_a_title():
    assert error_of("acyclic [A] ; po").reason.endswith("open the file with AARCH64 or C")


def chain(link, count):
    """Each name is defined by the one before it."""
    lets = "".join(f"let a{n + 1} = {link.format(f'a{n}')}\n" for n in range(count))
    return f"let a0 = rf\n{lets}irreflexive a{count}"


def tower(body, height):
    """Each function applies the one before it twice."""
    lets = "".join(f"let f{n + 1} r = f{n}(f{n} r)\n" for n in range(height))
    return f"let f0 r = {body}\n{lets}acyclic f{height} po"


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("acyclic po" + " " * MAX_CHARACTERS, "65,536 characters"),
        ("acyclic " + "(" * 30_000, f"limit of {MAX_NESTING}"),
        ("acyclic " + "~" * 30_000, f"limit of {MAX_NESTING}"),
        ("acyclic po" + "?" * 30_000, f"limit of {MAX_NESTING}"),
        ("acyclic po" + " po" * 10_000, f"limit of {MAX_NESTING}"),
        ("acyclic " + "let a = " * 5_000, f"limit of {MAX_NESTING}"),
        ("acyclic " + "try " * 5_000, f"limit of {MAX_NESTING}"),
        ("acyclic " + "fun a -> " * 5_000, f"limit of {MAX_NESTING}"),
        ("acyclic po" + "&rf" * 15_000, f"limit of {MAX_DEPTH}"),
        ("empty R" + "&domain rf" * 4_000, f"limit of {MAX_DEPTH}"),
        (chain("{}^-1", 2_000), f"limit of {MAX_DEPTH}"),
        ("let f g = g g acyclic f f", f"limit of {MAX_DEPTH}"),
        ("acyclic po" + ";rf" * MAX_PARTS, "1,000 parts"),
        (tower("r ; r", 6), "1,000 parts"),
        (tower("r", 30), "20,000 operations"),
        ("".join(f"let f{n} r = r " for n in range(MAX_NAMES)), "2,000 names"),
        ("acyclic po\n" * MAX_AXIOMS, f"limit of {MAX_AXIOMS} axioms"),
        ('include "cos.cat"' * 100, "32 includes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_past_a_limit_is_refused(text, limit):
    assert limit in error_of(text).reason


@pytest.mark.parametrize("link", ["{}^-1", "{0} | {0} ; {0}", "[domain({})] ; rf", "{} \\ co"])
def test_the_deepest_model_can_be_sent_and_checked(link):
    count = next(n for n in range(MAX_DEPTH, 0, -1) if not refusal_of(chain(link, n)))
    model = pickle.loads(pickle.dumps(mmsat.parse_model(chain(link, count))))
    assert count >= MAX_DEPTH // 5
    assert mmsat.check(mmsat.parse("0: x := 1\n1: x == 1"), model, backend="reference")


def test_a_damaged_file_is_read_or_refused_with_its_line():
    refused = 0
    for seed in range(3 * settings().max_examples):
        rng = random.Random(seed)
        words = random_cat(rng, rng.choice(EVERY_ARCHITECTURE)).split(" ")
        words[rng.randrange(len(words))] = rng.choice([*words, "", "(*", '"', "\0", "in", "~"])
        if error := refusal_of(" ".join(words)):
            assert error.line > 0
            assert str(error).isprintable()
            refused += 1
    assert refused > settings().max_examples
