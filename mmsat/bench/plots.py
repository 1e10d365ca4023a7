"""Cactus and scaling plots of rows, as SVG."""

import io
from collections import defaultdict
from itertools import cycle
from math import ceil
from statistics import median
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from mmsat.bench.rows import Row
from mmsat.bench.tables import by_backend, scores
from mmsat.report.names import printable

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a backend's name is the user's text
    "svg.fonttype": "none",
    "svg.hashsalt": "mmsat",
    "font.size": 9,
    "axes.grid": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.alpha": 0.3,
    "lines.markersize": 4,
    "lines.linewidth": 1.2,
}
# Okabe and Ito's palette. The counts share no factor, so 56 backends each get their own pair.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX*"
_COLUMNS = 3
_LEGEND_ROWS = 20

Styles = dict[str, dict[str, Any]]


def cactus(rows: list[Row], timeout: float) -> str:
    """How many cases each backend solves within a given time for each."""
    styles = _styles(rows, timeout)
    with matplotlib.rc_context(_SETTINGS):
        figure = Figure((6 + 1.8 * ceil(len(styles) / _LEGEND_ROWS), 4.5), layout="constrained")
        axes = figure.subplots()
        for backend, own in by_backend(rows).items():
            times = sorted(row.seconds or 0.0 for row in own if row.solved)
            axes.plot(range(1, len(times) + 1), times, **styles[backend])
        cases = len(rows) // len(styles)
        axes.set(xlabel=f"cases solved, of {cases}", xlim=(0, cases + 0.5))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        _time_axis(axes, timeout)
        return _finish(figure, styles)


def scaling(rows: list[Row], timeout: float) -> str:
    """Time against size, with a panel for each axis and model. Every row must have an axis."""
    styles = _styles(rows, timeout)
    panels = defaultdict(list)
    for row in rows:
        panels[row.axis, row.model].append(row)
    across, down = min(len(panels), _COLUMNS), ceil(len(panels) / _COLUMNS)
    with matplotlib.rc_context(_SETTINGS):
        width = 3.4 * across + 1.8 * ceil(len(styles) / _LEGEND_ROWS)
        figure = Figure((width, max(2.7 * down, 4.5)), layout="constrained")
        for number, ((axis, model), own) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(down, across, number, title=model, xlabel=axis)
            _draw_panel(axes, own, styles)
            _time_axis(axes, timeout)
        return _finish(figure, styles)


def _draw_panel(axes: Axes, rows: list[Row], styles: Styles) -> None:
    sizes = sorted({row.size or 0 for row in rows})
    for backend, own in by_backend(rows).items():
        times = [median(_seconds(row) for row in own if row.size == size) for size in sizes]
        axes.plot(sizes, times, **styles[backend])
    axes.set(xscale="log", xlim=(sizes[0] / 1.2, sizes[-1] * 1.2))
    axes.set_xticks(sizes, [f"{size // 1000}K" if size >= 1000 else str(size) for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())


def _seconds(row: Row) -> float:
    """A point at infinity is not drawn, so a line ends where its backend gave no verdict."""
    return row.seconds or 0.0 if row.solved else float("inf")


def _time_axis(axes: Axes, timeout: float) -> None:
    axes.axhline(timeout, color="grey", linestyle=":")
    axes.set(yscale="log", ylabel="seconds (dotted: the limit)", ylim=(None, timeout * 1.6))
    if axes.get_ylim()[0] > timeout / 100:  # too few powers of ten to read times from
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_locator(NullLocator())


def _styles(rows: list[Row], timeout: float) -> Styles:
    """Best backend first. A backend looks the same in every plot of one run."""
    looks = zip(by_backend(rows), cycle(_COLOURS), cycle(_MARKERS))
    styles = {backend: {"color": colour, "marker": marker} for backend, colour, marker in looks}
    return {score.backend: styles[score.backend] for score in scores(rows, timeout)}


def _finish(figure: Figure, styles: Styles) -> str:
    figure.legend(
        [Line2D([], [], **style) for style in styles.values()],
        [printable(backend)[:40] for backend in styles],
        loc="outside right upper",
        ncols=ceil(len(styles) / _LEGEND_ROWS),
        frameon=False,
    )
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
