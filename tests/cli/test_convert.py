import os
import subprocess
import sys
from pathlib import Path

import pytest
from commands import BUFFERED, MALFORMED, PLAIN, batch, command, write

pytestmark = pytest.mark.usefixtures("scratch")


def test_a_batch_survives_the_trip_through_json_lines():
    original = write("a.trace", text := batch(BUFFERED, PLAIN))
    assert command("convert", original, "--to", "JSONL", "-o", "lines.txt") == (0, "", "")
    assert command("convert", "lines.txt", "--format", "jsonl", "--to", "trace").out == text


def test_a_bad_trace_leaves_no_partial_file():
    output = "--to", "trace", "-o", "b.trace"
    ending = command("convert", write("a.trace", batch(PLAIN, MALFORMED)), *output)
    assert (ending.status, ending.err[:12]) == (2, "a.trace:5:6:")
    assert os.listdir() == ["a.trace"]


def test_the_input_is_never_the_output():
    ending = command("convert", write("a.trace", PLAIN), "--to", "jsonl", "-o", "./a.trace")
    assert (ending.status, Path("a.trace").read_text()) == (2, PLAIN)


def test_a_dash_is_standard_output():
    ending = command("convert", write("a.trace", PLAIN), "--to", "trace", "-o", "-")
    assert (ending, os.listdir()) == ((0, batch(PLAIN), ""), ["a.trace"])


def test_an_archive_that_was_written_reads_back_and_can_be_written_again():
    original = write("a.trace", batch(BUFFERED))
    for _ in range(2):
        assert command("convert", original, "--to", "jsonl", "-o", "b.jsonl.gz").status == 0
        assert command("check", "b.jsonl.gz", "--core", "core.trace.gz").status == 1
    assert command("check", "core.trace.gz").status == 1
    assert command("check", original, "--core", "b.jsonl.gz").status == 2


def test_it_prints_utf8_under_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    arguments = [sys.executable, "-m", "mmsat", "convert", "-", "--to", "trace"]
    text = "0: größe := 1\ncheck\n".encode()
    assert subprocess.check_output(arguments, input=text, env=os.environ | ascii_only) == text


def test_a_default_model_that_is_lost_is_named():
    log = write("a.commits", "core 0: 3 0x80000004 (0x00552023) mem 0x80001000 0x00000001\n")
    ending = command("convert", log, "--to", "trace")
    assert (ending.status, ending.out.count(":= 1")) == (0, 1)
    assert "-m rvwmo" in ending.err
