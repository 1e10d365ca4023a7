"""A `.cat` file that includes others."""

import json
import os
from pathlib import Path

import pytest
from commands import BUFFERED, PLAIN, command, scratch, write  # noqa: F401

import mmsat
from mmsat.model.relations import Step
from mmsat.model.tokens import MAX_CHARACTERS

pytestmark = pytest.mark.usefixtures("scratch")


@pytest.fixture
def model():
    write(
        "models/parts/com.cat", 'Com "Its own title"\ninclude "rf.cat" let com = r | co | fr # ends'
    )
    write("models/parts/rf.cat", "(* implies cache *) let r = rf")
    return write(
        "models/mine.cat", '"Mine" include "cos.cat" include "parts/com.cat" acyclic po | com'
    )


def error_of(text):
    with pytest.raises(mmsat.InputError) as error:
        mmsat.load_model(write("my.cat", text))
    return str(error.value)


def test_a_file_is_found_beside_the_one_that_includes_it(model):
    loaded = mmsat.load_model(model)
    assert (loaded.name, loaded.summary, loaded.implies) == ("mine", "Mine", ("cache",))
    assert Step.FR in loaded.steps


def test_the_listing_is_the_same_model_in_one_file(model):
    loaded, listed = mmsat.load_model(model), mmsat.parse_model(command("models", model).out)
    assert [each.relation for each in listed.axioms] == [each.relation for each in loaded.axioms]
    assert (listed.summary, listed.implies) == (loaded.summary, loaded.implies)


def test_workers_check_against_the_whole_model(model):
    files = [write("a.trace", PLAIN), write("b.trace", BUFFERED)]
    ending = command("check", *files, "-m", model, "--backend", "reference", "--jobs", 2, "--json")
    assert [record["verdict"] == "consistent" for record in ending.records] == [True, False]


def test_a_comparison_runs_the_whole_model_and_again_once_a_part_has_changed(model):
    arguments = ("bench", write("b.trace", BUFFERED), "-m", model, "-b", "reference", "--no-plots")
    command(*arguments)
    write("models/parts/com.cat", "let com = rf")
    command(*arguments)
    rows = Path("mmsat-bench/rows.jsonl").read_text().splitlines()
    assert [json.loads(row)["verdict"] == "consistent" for row in rows[1:]] == [False, True]


def test_a_file_counts_each_time_that_it_is_included():
    write("more.cat", "let a = a ; po")
    text = 'let a = po include "more.cat" include "more.cat" empty a'
    model = mmsat.load_model(write("my.cat", text))
    assert mmsat.check(mmsat.parse("0: x := 1\n" * 3), model, backend="reference")


def test_herds_files_for_the_order_of_writes_are_built_in():
    write("cos-opt.cat", "with co from generate_cos(cobase)")
    model = mmsat.load_model(write("my.cat", 'include "cos-opt.cat"'))
    assert model.axioms[0].name == "ConsCo"


def test_a_mistake_is_placed_in_its_own_file():
    write("part.cat", "let a = po\nlet b = pos")
    assert error_of('include "part.cat"').startswith("part.cat:2:9: found the name 'pos'")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("missing.cat", "missing.cat: can't read the model: No such file"),
        (".", "can't read the model: Is a directory"),
        ("loop", "can't read the model"),
        ("x" * 5000, "can't read the model"),
        ("latin.cat", "latin.cat: this is not UTF-8 text"),
        ("a\0b", "found the file 'a\\x00b'"),
        ("./my.cat", "includes itself"),
        ("long.cat", "past the limit of 65,536 characters"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_cant_be_included_is_named_at_the_include(name, expected):
    os.symlink("loop", "loop")
    write("latin.cat", "(* é *)".encode("latin-1"))
    write("long.cat", "let a = po" + " " * (MAX_CHARACTERS - 20) + "| rf")
    error = error_of(f'acyclic po\ninclude "{name}"')
    assert error.startswith("my.cat:2:1: ")
    assert expected in error


def test_a_model_given_as_text_reads_no_file():
    write("part.cat", "acyclic po")
    with pytest.raises(mmsat.InputError, match=r"found the file 'part\.cat', expected one of"):
        mmsat.parse_model('include "part.cat"')
