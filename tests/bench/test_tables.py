import csv
from xml.etree import ElementTree

import pytest

from mmsat.bench.rows import Row
from mmsat.bench.tables import Score, markdown, scores, to_csv


def row(case, backend, seconds, verdict="consistent", size=10):
    return Row(case, "sc", case, "events", size, backend, 1.0, 20.0, verdict, None, seconds)


def test_scores_count_an_unknown_as_twice_the_limit():
    rows = [row("a", "x", 1), row("b", "x", 0.1, "unknown"), row("a", "y", 2), row("b", "y", 4)]
    assert scores(rows, 10) == [Score("y", 2, 2, 3, 1, 20), Score("x", 1, 2, 10.5, 1, 20)]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", 'a",\n=1'])
def test_no_cell_is_a_formula(name):
    _, cells = csv.reader(to_csv([row(name, name, 1)]).splitlines())
    assert not any(cell.lstrip().startswith(tuple("=+-@\t\r")) for cell in cells)


def test_a_cell_stays_in_its_column():
    assert markdown(["A", "B"], [["a|b\x1b", "<i>"]]).splitlines()[2] == r"| a\|b\\x1b | \<i> |"


def test_plots_show_names_as_text_even_when_nothing_was_solved():
    plots = pytest.importorskip("mmsat.bench.plots")
    name = "_dimacs:$x^$ <b>"
    for verdict in ("consistent", "unknown"):
        rows = [row("a", name, 1, verdict), row("b", name, None, "unknown", size=20)]
        for draw in (plots.cactus, plots.scaling):
            assert name in ElementTree.fromstring(draw(rows, 10)).itertext()
