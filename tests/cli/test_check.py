import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from commands import BUFFERED, MALFORMED, PLAIN, batch, command, pigeonhole, process, send, write
from corpus import AXIOMATIC

from mmsat.campaign import plan
from mmsat.model.catalogue import built_in_models, load_model

pytestmark = pytest.mark.usefixtures("scratch")

TEXTS = {"consistent": PLAIN, "inconsistent": BUFFERED, "bad": MALFORMED, "hard": pigeonhole(30)}


def test_json_has_a_line_for_each_trace_and_model_in_order():
    file = write("a.trace", batch(BUFFERED, PLAIN))
    records = command("check", file, "-m", "SC", "-m", "tso", "--json", "--witness").records
    assert [tuple(record.values())[:4] for record in records] == [
        ("a.trace", 0, "sc", "inconsistent"),
        ("a.trace", 0, "tso", "consistent"),
        ("a.trace", 1, "sc", "consistent"),
        ("a.trace", 1, "tso", "consistent"),
    ]
    assert records[0]["core"] == [2, 3, 4, 5]
    assert records[2]["witness"] == [{"view": "all", "order": [7, 8]}]


def test_no_explain_leaves_only_the_verdict():
    file = write("a.trace", BUFFERED)
    bare = {"file": file, "trace": 0, "model": "sc", "verdict": "inconsistent", "checked": True}
    assert command("check", file, "--json", "--no-explain").records == [bare]
    headline = "a.trace:2: inconsistent under sc (store buffering)\n"
    assert command("check", file, "--no-explain") == (1, headline, "")
    assert command("check", file).out.startswith(f"{headline}  line 2")


@pytest.mark.parametrize(
    ("kinds", "status"),
    [
        (["consistent"], 0),
        (["consistent", "hard"], 3),
        (["hard", "inconsistent"], 1),
        (["inconsistent", "bad", "hard"], 2),
    ],
)
def test_the_gravest_verdict_gives_the_status(kinds, status):
    file = write("a.trace", batch(*(TEXTS[kind] for kind in kinds)))
    assert command("check", file, "--backend", "reference", "--timeout", 0.1).status == status


def test_a_bad_trace_is_located_and_the_rest_are_checked():
    ending = command("check", write("a.trace", batch(MALFORMED, PLAIN)), "absent", "--json")
    assert [(each["file"], each["trace"], each["verdict"]) for each in ending.records] == [
        ("a.trace", 0, "error"),
        ("a.trace", 1, "consistent"),
        ("absent", 0, "error"),
    ]
    assert ending.err.startswith("a.trace:2:6: found")
    assert ending.records[0]["reason"] == ending.err.splitlines()[0]


def test_a_model_that_refuses_a_trace_does_not_stop_the_others():
    ending = command("check", write("a.trace", PLAIN), "-m", "linearizable", "-m", "sc", "--json")
    assert [record["verdict"] for record in ending.records] == ["error", "consistent"]
    assert ending.status == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-m", "tsoo"], "tsoo"),
        (["--backend", "quick"], "quick"),
        (["--backend", "lazy:kissat404"], "incremental"),
        (["--format", "csv"], "csv"),
        (["--timeout", "0"], "more than 0"),
        (["--timeout", "nan"], "more than 0"),
        (["--jobs", "0"], "at least 1"),
        (["--frobnicate"], "--frobnicate"),
        (["--html", "absent/report.html"], "absent/report.html: can't write"),
        (["--core", "./a.trace"], "would overwrite"),
        (["--core", "out", "--junit", "out"], "would overwrite"),
    ],
)
def test_bad_usage_is_refused_before_any_work(options, cause):
    status, out, err = command("check", write("a.trace", PLAIN), *options)
    assert (status, out) == (2, "")
    assert cause in err
    assert os.listdir() == ["a.trace"]


@pytest.mark.parametrize(("error", "reason"), [(KeyError(7), "a bug"), (MemoryError(), "memory")])
@pytest.mark.parametrize("step", ["check", "_record"])
def test_an_internal_failure_is_unknown(monkeypatch, step, error, reason):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(plan, step, fail)
    ending = command("check", write("a.trace", BUFFERED), "--json")
    assert (ending.status, ending.records[0]["verdict"]) == (3, "unknown")
    assert reason in ending.records[0]["reason"]


def test_a_model_file_is_taken_by_path():
    model = write("mine.model", load_model("tso").text)
    (record,) = command("check", write("a.trace", BUFFERED), "-m", model, "--json").records
    assert (record["model"], record["verdict"]) == ("mine", "consistent")


def test_classify_gives_every_model_and_succeeds_on_inconsistent_ones():
    file = write("a.trace", BUFFERED)
    ending = command("classify", file, "--json")
    assert ending.status == 0
    assert [record["model"] for record in ending.records] == [*built_in_models()][1:]
    strongest = {record["model"] for record in ending.records if record.get("strongest")}
    assert strongest == {"tso", "pc", "gpo+gdo+gwo", *AXIOMATIC}
    assert list(ending.records[0]["left_out"]) == ["linearizable"]
    assert command("classify", file).out.startswith("a.trace:2: strongest that hold:")
    assert command("classify", file, "-m", "sc").status == 2
    assert command("classify", write("b.trace", MALFORMED)).status == 2


def test_the_summary_counts_each_model_and_stays_out_of_json():
    files = write("a.trace", batch(BUFFERED, PLAIN)), write("b.trace", MALFORMED)
    summary = (
        "\n3 traces in 2 files\n"
        "  sc   1 consistent, 1 inconsistent, 1 error\n"
        "  tso  2 consistent, 1 error\n"
    )
    assert command("check", *files, "-m", "sc", "-m", "tso").out.endswith(summary)
    assert command("check", *files, "-m", "sc", "-m", "tso", "--json").err.endswith(summary)


def test_files_that_a_directory_search_skips_are_mentioned():
    write("runs/a.trace", PLAIN)
    write("runs/b.txt", BUFFERED)
    ending = command("check", "runs")
    assert ending.status == 0
    assert "skipped 1 file" in ending.err
    assert "runs/b.txt" in ending.err


def test_names_can_not_steer_the_terminal():
    files = write("\x1b[2J.trace", f"# \x1b[31m\n{PLAIN}"), write("\x1b[1m.trace", MALFORMED)
    _, out, err = command("check", *files)
    assert "\x1b" not in out + err
    assert "\\x1b[2J.trace" in out


def test_written_cores_are_inconsistent_traces():
    padded = f"{BUFFERED}2: z := 1\n"
    command("check", write("a.trace", batch(padded, PLAIN, padded)), "--core", "core.trace")
    records = command("check", "core.trace", "--json").records
    assert [record["verdict"] for record in records] == ["inconsistent"] * 2
    assert "z :=" not in Path("core.trace").read_text()


def test_an_earlier_core_does_not_outlive_a_passing_run():
    for text in BUFFERED, PLAIN:
        command("check", write("a.trace", text), "--core", "core.trace")
    assert Path("core.trace").read_text().startswith("# No verdict was inconsistent")


@pytest.mark.parametrize("option", ["--html", "--junit", "--core"])
def test_a_forgotten_report_name_costs_no_trace(option):
    ending = command("check", option, write("a.trace", PLAIN), write("b.trace", BUFFERED))
    assert (ending.status, Path("a.trace").read_text()) == (2, PLAIN)


def test_the_html_report_holds_every_trace_as_text():
    file = write("<i>.trace", batch(BUFFERED, MALFORMED))
    assert command("check", file, "--html", "report.html").status == 2
    report = Path("report.html").read_text()
    assert "<svg" in report
    assert "&lt;i&gt;.trace:8:6" in report
    assert "<i>" not in report


def test_junit_has_a_test_for_each_trace():
    texts = f"# <a>&\x01\n{PLAIN}", BUFFERED, MALFORMED, TEXTS["hard"]
    options = "--backend", "reference", "--timeout", 0.1, "--json", "--junit", "report.xml"
    command("check", write("a.trace", batch(*texts)), write("b.trace", PLAIN), *options)
    root = ElementTree.parse("report.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["5", "1", "2"]
    assert [suite.get("name") for suite in root] == ["a.trace", "b.trace"]
    assert [case[0].tag for case in root[0]] == ["system-out", "failure", "error", "error"]
    assert root[0][0].get("name") == "trace 0 (<a>&\\x01) under sc"
    assert root[0][1][0].text.startswith("a.trace:6: inconsistent")
    assert "cycle" in root[0][1][0].text
    # Jenkins's xUnit schema refuses a report whose test cases have `file` or `line`.
    assert {name for case in root.iter("testcase") for name in case.attrib} == {"name", "classname"}


def test_junit_passes_a_classified_trace():
    command("classify", write("a.trace", BUFFERED), "--junit", "report.xml")
    root = ElementTree.parse("report.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["1", "0", "0"]


@pytest.mark.parametrize("options", [[], ["--jobs", 2]])
def test_results_appear_while_standard_input_stays_open(options):
    with process("check", "-", "--no-explain", *options) as running:
        send(running, batch(PLAIN))
        assert running.stdout.readline() == "-:1: consistent under sc\n"
        send(running, batch(BUFFERED))
        assert running.stdout.readline().startswith("-:5: inconsistent")
        running.stdin.close()
        assert running.wait() == 1


def test_a_plain_check_imports_nothing_heavy():
    with process("check", "-", python=["-X", "importtime"]) as running:
        _, log = running.communicate(PLAIN)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "typer" in imported
    heavy = {"numpy", "pysat", "z3", "rich", "jinja2", "pydantic", "xml", "logging", "distributed"}
    assert not imported & heavy
