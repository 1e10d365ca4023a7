import io
import sys
import time

import pytest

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
