import re
import shlex

import pytest
from commands import command
from corpus import ROOT

from mmsat.workloads import machines, programs
from mmsat.workloads.shape import Shape

EXAMPLE = re.compile(r"^\$ mmsat (generate [^|>\n]*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def test_every_option_reaches_the_machine():
    numbers = {"ops": 300, "threads": 3, "locations": 2, "seed": 9, "values": 50, "window": 3}
    numbers |= {"burst": 2, "skew": 4, "writes": 0.4, "fences": 0.1, "rmws": 0.2, "uncertain": 0.01}
    flags = dict.fromkeys(["stamps", "interleaved", "bug", "misread"], True)
    options = [f"--{name}={value}" for name, value in numbers.items()] + [f"--{f}" for f in flags]
    expected = machines.simulate("linearizable", Shape(**numbers, **flags))
    assert command("generate", "linearizable", *options) == (0, expected, "")


def test_a_processor_takes_marks_dependencies_and_a_fault():
    expected = machines.simulate("rvwmo", Shape(marks=0.5, deps=0.3, fault="release"))
    options = ["--marks=0.5", "--deps=0.3", "--fault=Release"]
    assert command("generate", "RVWMO", *options) == (0, expected, "")


def test_a_name_is_a_machine_a_model_or_a_program_in_any_case():
    assert command("generate", "GPO").out == machines.simulate("pram", Shape())
    assert command("generate", "Lock").out == programs.simulate("lock", Shape())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["arm"], "rc11, lock, peterson"), (["sc", "--threads", "0"], "found threads 0")],
)
def test_a_bad_request_prints_no_trace(arguments, message):
    ending = command("generate", *arguments)
    assert (ending.status, ending.out) == (2, "")
    assert message in ending.err


def test_the_manual_shows_what_is_printed():
    examples = EXAMPLE.findall((ROOT / "docs" / "generating.md").read_text())
    assert examples
    for line, output in examples:
        assert command(*shlex.split(line)).out == output
