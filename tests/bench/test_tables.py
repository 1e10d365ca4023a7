import csv
from itertools import product
from xml.etree import ElementTree

import pytest

from mmsat.bench.rows import Row
from mmsat.bench.tables import Score, markdown, scores, summary, to_csv


def row(case, backend, seconds, verdict="consistent", size=10):
    return Row(case, "sc", case, "events", size, backend, 1.0, 20.0, verdict, None, seconds)


def test_scores_count_an_unknown_as_twice_the_limit():
    rows = [row("a", "x", 1), row("b", "x", 0.1, "unknown"), row("a", "y", 2), row("b", "y", 4)]
    assert scores(rows, 10) == [Score("y", 2, 2, 3, 1, 20), Score("x", 1, 2, 10.5, 1, 20, 0, 1)]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", 'a",\n=1'])
def test_no_cell_is_a_formula(name):
    _, cells = csv.reader(to_csv([row(name, name, 1).record()]).splitlines())
    assert not any(cell.lstrip().startswith(tuple("=+-@\t\r")) for cell in cells)


def test_solvers_and_encodings_that_both_vary_get_a_table_of_their_own():
    runs = enumerate(product("ab", ("triples", "elimination")), 1)
    rows = [row("c", f"sat-{e}:{solver}", n)._replace(encoding=e) for n, (solver, e) in runs]
    assert summary(rows, 10).split("\n\n")[1].replace("|", "").split()[6:] == [
        *("a", "2.000", "s", "1.000", "s"),
        *("b", "4.000", "s", "3.000", "s"),
    ]
    assert "\n\n" not in summary(rows[:2], 10)


def test_a_cell_stays_in_its_column():
    assert markdown(["A", "B"], [["a|b\x1b", "<i>"]]).splitlines()[2] == r"| a\|b\\x1b | \<i> |"


def test_plots_show_names_as_text_even_when_nothing_was_solved():
    plots = pytest.importorskip("mmsat.bench.plots")
    name = "_dimacs:$x^$ <b>"
    for verdict in ("consistent", "unknown"):
        rows = [row("a", name, 1, verdict), row("b", name, None, "unknown", size=20)]
        for draw in (plots.cactus, plots.scaling):
            assert name in ElementTree.fromstring(draw(rows, 10)).itertext()


@pytest.mark.parametrize(
    "reason", ["found a model that is no witness: view 0 has a cycle", "Z3 gave up: incomplete"]
)
def test_a_solver_that_fails_is_an_error(reason):
    assert row("a", "sat", 1, "unknown")._replace(reason=reason).ending == "error"
