import re
import shlex

import pytest
from commands import command
from corpus import ROOT

EXAMPLE = re.compile(r"^\$ mmsat (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
PAGES = [(ROOT / "docs" / page).read_text() for page in ("commands.md", "axe.md", "litmus.md")]


@pytest.mark.parametrize(
    ("line", "output"),
    [pytest.param(*each, id=each[0]) for page in PAGES for each in EXAMPLE.findall(page)],
)
def test_an_example_prints_what_the_manual_shows(line, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert command(*shlex.split(line)).out == output
