"""Every reader, on files as people save them and on files that are something else."""

import gzip
import io
import itertools
import re

import pytest
from corpus import ROOT

from mmsat.errors import InputError
from mmsat.formats import (
    FORMATS,
    files,
    format_of,
    limits,
    parse,
    read,
    read_all,
    read_chunks,
    write,
)

each_format = pytest.mark.parametrize("format", FORMATS)
COMMENTS = {"edn": ";", "log": "INFO jepsen.core - "}


def sample(format):
    return (ROOT / "tests" / "data" / "formats" / f"sample.{format}").read_text()


def meaning(chunks, format):
    """The traces without their names and stamps, which may follow comments and line numbers."""
    text = "".join(write(read_chunks(chunks, "f", format)))
    return re.sub(r"(?m)^#.*\n| @.*", "", text)


def first_error(data, format):
    outcomes = read_chunks([data] if isinstance(data, bytes) else data, "f", format)
    return str(next(outcome for outcome in outcomes if isinstance(outcome, InputError)))


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: "\ufeff" + text,
    "joined with their marks": lambda text: "\ufeff" + text.replace("\n", "\n\ufeff"),
    "tabs": lambda text: text.replace(" ", "\t") if text[0] != "{" else text.replace(": ", ":\t"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "padding": lambda text: "  " + text.replace("\n", " \t\n  "),
    "no last newline": str.rstrip,
    "upper case": lambda text: re.sub(
        r"\b(init|final|check|sync|wait|ok|nil|maybe|add32|invoke|type|op|read|resp|0x\w+|\w+-req)\b",
        lambda word: word[0].upper(),
        text,
    ),
}


@each_format
@pytest.mark.parametrize("way", SAVED_AS)
def test_how_a_file_was_saved_changes_nothing(format, way):
    clean = meaning([sample(format).encode()], format)
    data = SAVED_AS[way](sample(format)).encode()
    assert meaning([data], format) == clean
    assert meaning([bytes([byte]) for byte in data], format) == clean


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"json"}))
def test_comments_may_be_in_any_language(format):
    comment = f"{COMMENTS.get(format, '#')} größe 大小\u2028\x85 ✅\n"
    text = comment + sample(format).replace("\n", "\n" + comment)
    assert meaning([text.encode()], format) == meaning([sample(format).encode()], format)


def test_line_numbers_survive_a_line_ending_split_between_chunks():
    [trace] = read_chunks([b"0: sync\r", b"\n", b"\n0: sync\r", b"\r\n0: sync"], "f")
    assert list(trace.line) == [1, 3, 5]


@each_format
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: b"", "empty"),
        (lambda text: b"\n \n", "empty"),
        (lambda text: bytes(range(256)) * 4, "binary"),
        (lambda text: b"%PDF-1.4\n\0\xff\n", "binary"),
        (lambda text: bytes(2 << 20), "binary"),
        (lambda text: gzip.compress(text.encode()), "gzip"),
        (lambda text: text.encode("utf-16"), "UTF-16"),
        (lambda text: text.encode("utf-16-be"), "UTF-16"),
        (lambda text: text.encode("utf-32"), "UTF-32"),
        (lambda text: f"# größe\n{text}".encode("latin-1"), "another encoding"),
    ],
)
def test_what_is_not_text_is_named(format, spoil, cause):
    assert cause in first_error(spoil(sample(format)), format)


@each_format
def test_a_last_line_that_was_cut_off_is_named(format):
    lines = sample(format).encode().splitlines(keepends=True)
    for length in (1, len(lines[4]) // 2, len(lines[4]) - 6):
        error = first_error(b"".join(lines[:4]) + lines[4][:length], format)
        assert error.startswith(("f:4:", "f:5:"))
        assert "cut off" in error


@pytest.mark.parametrize(("actual", "assumed"), list(itertools.permutations(FORMATS, 2)))
def test_another_format_is_named(actual, assumed):
    assert f"try --format {actual}" in first_error(sample(actual).encode(), assumed)


def test_text_that_is_in_no_file_gets_no_advice_on_options():
    with pytest.raises(InputError, match=r"looks like the format edn, which is read only from a"):
        parse(sample("edn"))


def test_a_litmus_test_is_sent_to_its_command():
    (error,) = read_chunks([b"RISCV MP\n"], "mp.litmus")
    assert error.reason.endswith("try mmsat litmus")


@each_format
def test_the_extension_chooses_the_format_through_gzip_too(format, tmp_path):
    path = tmp_path / f"RUN.{format.upper()}.GZ"
    path.write_bytes(gzip.compress(sample(format).encode()))
    expected = read_chunks([sample(format).encode()], "f", format)
    assert list(write(read(path))) == list(write(expected))


def test_a_named_format_wins_and_trace_text_is_the_fallback():
    assert [format_of("a.log", "TraceGen"), format_of("a.txt")] == ["tracegen", "trace"]
    assert "expected one of trace" in first_error(b"0: sync", "csv")


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"0: sync\n")))
    assert [(trace.file, len(trace)) for trace in read("-")] == [("-", 1)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"0: sync\n", "Not a gzipped file"),
        (gzip.compress(b"0: sync\n" * 99)[:-9], "cut off"),
        (gzip.compress(b"0: sync\n")[:-8] + bytes(8), "CRC"),
    ],
    ids=["missing", "plain", "cut", "corrupt"],
)
def test_a_file_that_can_not_be_read_gives_one_error_and_no_trace(data, cause, tmp_path):
    path = tmp_path / "run.gz"
    if data:
        path.write_bytes(data)
    [error] = read_all(path)
    assert (error.file, cause in error.reason) == (str(path), True)
    with pytest.raises(InputError):
        list(read(path))


def test_the_line_limit_is_exact():
    longest = b"0: sync".ljust(limits.MAX_LINE_BYTES)
    assert meaning([b"\n" + longest + b"\n"], "trace") == "0: sync\ncheck\n"
    assert first_error(b"\n" + longest + b" \n", "trace").startswith("f:2:1: found more than")


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"edn", "json"}))
def test_an_endless_line_is_refused(format):
    assert "bytes in a line" in first_error(itertools.repeat(b"x" * 4096), format)


@pytest.mark.parametrize("format", ["edn", "json"])
@pytest.mark.parametrize("filling", [b"x", b"x\n", b"}"])
def test_an_endless_entry_is_refused(format, filling):
    chunks = itertools.chain([b'{"'], itertools.repeat(filling * 30_000))
    assert "more than 16,777,216 bytes in an entry" in first_error(chunks, format)


def test_endless_threads_are_refused_and_nothing_more_is_read():
    starts = itertools.count(0, 1000)
    chunks = (b"".join(b"%d: sync\n" % n for n in range(at, at + 1000)) for at in starts)
    [error] = read_chunks(chunks, "f")
    assert str(error).startswith("f:1000001:1: found more than 1,000,000 threads")


@pytest.mark.parametrize("limit", ["MAX_DECOMPRESSED_BYTES", "EXPANSION_ALLOWANCE"])
def test_decompression_stops_at_its_limits(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(files, limit, 1 << 16)
    path = tmp_path / "run.gz"
    path.write_bytes(gzip.compress(b"\n" * (1 << 22)))
    [error] = read_all(path)
    assert "after decompression" in error.reason


def test_an_archive_past_a_limit_is_refused_before_any_line_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "EXPANSION_ALLOWANCE", 1 << 20)
    path = tmp_path / "run.gz"
    path.write_bytes(gzip.compress(b"#\n" * (1 << 21)))
    with pytest.raises(limits.LimitError):
        next(files.chunks(path))


def test_the_traces_before_an_archives_damage_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "EXPANSION_ALLOWANCE", 1 << 10)
    path = tmp_path / "run.gz"
    path.write_bytes(gzip.compress(b"0: sync\ncheck\n") + gzip.compress(b"0: sync\n")[:-9])
    trace, error = read_all(path)
    assert (len(trace), "cut off" in error.reason) == (1, True)


def test_an_invisible_character_is_named_whatever_follows_it():
    assert "1:1: found '\\xa0'" in first_error("\xa0# pasted\n0: sync\n".encode(), "trace")


def test_parse_sends_a_path_to_read():
    with pytest.raises(TypeError, match=r"use mmsat\.read"):
        parse(ROOT / "examples" / "store-buffering.trace")
