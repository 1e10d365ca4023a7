import os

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
