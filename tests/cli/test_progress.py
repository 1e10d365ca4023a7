import io
import sys
import time

import pytest

from mmsat.budget import Stalled
from mmsat.cli import progress
from mmsat.cli.progress import ProgressBar

SHOW_CURSOR = "\x1b[?25h"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "FRAME", 0.001)
    monkeypatch.setenv("TERM", "xterm")


def test_the_bar_is_drawn_on_a_terminal_and_gives_way_to_output(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with ProgressBar("[red]label") as bar:
        bar.show_share(0.25)
        deadline = time.monotonic() + 30
        while "25%" not in terminal.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        bar.write("result\n", terminal)
    drawn, _, _ = terminal.getvalue().partition("result\n")
    assert "[red]label" in drawn
    assert SHOW_CURSOR in drawn.rpartition("25%")[2]


def test_a_stall_has_its_own_line_and_outlasts_an_interruption(monkeypatch):
    def search(bar):
        bar.show_share(Stalled(0.999, [7], "Wait"))
        deadline = time.monotonic() + 30
        while "line 7" not in terminal.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(KeyboardInterrupt), ProgressBar("label") as bar:
        search(bar)
    drawn, _, left = terminal.getvalue().rpartition(SHOW_CURSOR)
    note = "the search ordered 99% of the events, and stalled at line 7. Wait"
    assert f"\n{note}" in drawn
    assert "100%" not in drawn
    assert left.endswith(f"mmsat: {note}\n")


def test_nothing_is_drawn_elsewhere(capsys):
    with ProgressBar("label") as bar:
        time.sleep(0.05)
        bar.write("result\n")
    assert capsys.readouterr() == ("result\n", "")


def test_nothing_is_drawn_for_short_work(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 60)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with ProgressBar("label"):
        time.sleep(0.05)
    assert terminal.getvalue() == ""
