from pathlib import Path

import pytest
from commands import command, write
from litmus_tests import MESSAGE_PASSING, SAMPLES, assembly

pytestmark = pytest.mark.usefixtures("scratch")

TEXT = MESSAGE_PASSING.read_text()
WEAK = TEXT.replace("fence w,w", "nop").replace("MP+fence+addr", "MP+<b>")
LOG = (SAMPLES / "board.litmus7").read_text()


@pytest.mark.parametrize("jobs", [(), ("--jobs", 2)])
def test_a_refused_test_does_not_stop_the_others(jobs):
    write("tests/a.litmus", TEXT)
    write("tests/b.litmus", TEXT.replace("xor", "xnor"))
    write("tests/deeper/c.litmus", WEAK)
    write("tests/notes.txt", "")
    status, out, err = command("litmus", "tests", *jobs)
    assert [line for line in out.splitlines() if line.startswith("Observation")] == [
        "Observation MP+fence+addr Never 0 3",
        "Observation MP+<b> Sometimes 1 3",
    ]
    assert err == "tests/b.litmus:9: found the instruction 'xnor', which is not modelled\n"
    assert status == 2


def test_json_has_a_line_for_each_model():
    ending = command(
        "litmus", write("a.litmus", WEAK), "-m", "sc", "-m", "rvwmo", "--json", "--explain"
    )
    strong, weak = ending.records
    assert (ending.status, strong["ok"], weak["ok"]) == (0, False, True)
    assert {"1:x5": 1, "1:x7": 0} in weak["states"]
    assert strong["explanations"][0]["cases"][0]["core"] == [1, 2, 3, 4]
    assert {"read": 4, "source": "init"} in weak["explanations"][0]["cases"][0]["sources"]


def test_a_report_draws_the_cycle_and_the_witness():
    assert (
        command(
            "litmus", write("a.litmus", TEXT), write("b.litmus", WEAK), "--html", "r.html"
        ).status
        == 0
    )
    page = Path("r.html").read_text()
    assert ["<svg" in section for section in page.split("<section")[1:]] == [True, True]
    assert "MP+&lt;b&gt;" in page
    assert "MP+<b>" not in page


def test_a_report_does_not_replace_a_test():
    ending = command("litmus", "--html", write("a.litmus", TEXT), write("b.litmus", TEXT))
    assert (ending.status, Path("a.litmus").read_text()) == (2, TEXT)


def test_a_test_that_runs_out_of_time_is_unknown():
    status, out, err = command("litmus", write("a.litmus", TEXT), "--timeout", 0)
    assert (status, out, err) == (3, "", "a.litmus: unknown: timed out after 0 s\n")


def test_a_forbidden_state_in_a_log_is_reported_and_explained():
    files = write("a.litmus", TEXT), write("b.litmus", WEAK)
    status, out, _ = command("litmus", *files, "--observed", write("log", LOG), "--explain")
    first, *explanation, totals = out.splitlines()
    assert first == "log:4: MP+fence+addr: forbidden under rvwmo, and seen 2 times: 1:x5=1; 1:x7=0;"
    assert "    line 4 before line 5: rule 9, an address dependency" in explanation
    assert totals == "tests in the log: 1; states seen: 3; forbidden: 1; tests not in the log: 1"
    assert status == 1


def test_a_log_may_have_other_places_than_its_test():
    log = "Test MP+fence+addr Allow\nHistogram (2 states)\n1:> x=1; 1:t0=1;\n1:> [x]=0; 1:t0=1;\n"
    [record] = command(
        "litmus", write("a.litmus", TEXT), "--observed", write("log", log), "--json"
    ).records
    assert record["observed"]["forbidden"] == [
        {"state": {"1:x5": 1, "[x]": 0}, "times": 1, "line": 4}
    ]


def test_its_own_output_is_a_log():
    write("log", command("litmus", write("a.litmus", WEAK)).out)
    assert command("litmus", "a.litmus", "--observed", "log").status == 0
    assert command("litmus", "a.litmus", "--observed", "log", "-m", "sc").status == 1


def test_a_state_beyond_the_bound_on_a_loop_is_not_called_forbidden():
    threads = "L: addi t1,t1,1; lw t0,(a0); beqz t0,L", "li t0,1; sw t0,(a0)"
    write("a.litmus", assembly("RISCV", "0:a0=x; 1:a0=x;", *threads, ending="exists 0:t1=1"))
    write("log", "Test test Allow\nHistogram (1 states)\n7:> 0:x6=5;\n")
    assert command("litmus", "a.litmus", "--observed", "log").status == 3
    assert command("litmus", "a.litmus", "--observed", "log", "--unroll", 4).status == 0


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("", "log:1: found no histogram"),
        (LOG.replace("3 states", "4 states"), "log:6: found 'Ok', expected 1 more"),
        (LOG.replace("3 states", "2 states"), "log:5: found a state that no histogram"),
        (LOG[: LOG.index("4997")], "log:4: found the end"),
        (LOG[: LOG.index(" 1:x5=1;\nOk")], "log:5: found other registers or locations"),
        (LOG.replace("1:x7=1", "1:x7=;"), "log:5: found '1'"),
        (LOG.replace("MP+", "SB+"), "log: found none of these tests"),
    ],
)
def test_a_damaged_log_is_refused(log, words):
    status, _, err = command("litmus", write("a.litmus", TEXT), "--observed", write("log", log))
    assert status == 2
    assert err.startswith(words)
