"""A progress bar on standard error, drawn only on a terminal and once work has run long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from time import monotonic
from typing import TYPE_CHECKING, Self, TextIO

from mmsat.budget import Stalled

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.0
"""The seconds without output after which the bar appears."""
FRAME = 0.1


class ProgressBar:
    """A context manager. Set `label`, `done` and `total` at any rate, from any thread.

    While it is open, print through `write`. With no `total`, the bar only shows that work goes on.
    Where a search has stalled is shown beneath it, and stays there after Ctrl-C.
    """

    def __init__(self, label: str, total: float | None = None) -> None:
        self.label = label
        self.total = total
        self.done = 0.0
        self.note = ""
        self._drawing = sys.stderr.isatty()
        self._opened = self._quiet_since = monotonic()
        self._shown: Progress | None = None
        self._terminal = threading.Lock()
        self._closed = threading.Event()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._drawing:
            painter = threading.Thread(target=self._paint, daemon=True)
            painter.start()
            self._cleanup.callback(self._hide)
            self._cleanup.callback(painter.join)
            self._cleanup.callback(self._closed.set)
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._cleanup.close()
        if kind is KeyboardInterrupt and self._drawing and self.note:
            self.write(f"mmsat: {self.note}\n", sys.stderr)

    def show_share(self, share: float) -> None:
        """Fits the `progress` argument of `mmsat.check` and `Budget`."""
        self.done, self.total = int(100 * share), 100  # rounded down: 100% must mean finished
        self.note = share.note if isinstance(share, Stalled) else ""

    def write(self, text: str, stream: TextIO | None = None) -> None:
        """Put `text` on `stream`, standard output by default, at once and clear of the bar."""
        stream = stream or sys.stdout
        with self._terminal:
            if self._drawing and stream.isatty():
                self._hide()
            stream.write(text)
            stream.flush()

    def _paint(self) -> None:
        while not self._closed.wait(FRAME):
            with self._terminal:
                if monotonic() - self._quiet_since >= PATIENCE:
                    self._draw()

    def _draw(self) -> None:
        self._shown = self._shown or _rich_bar()
        task = self._shown.tasks[0]
        task.description, task.completed, task.total = self.label, self.done, self.total
        task.fields["note"] = self.note
        task.start_time = self._opened
        self._shown.start()  # only the first call does anything
        self._shown.refresh()

    def _hide(self) -> None:
        self._quiet_since = monotonic()
        if self._shown:
            self._shown.stop()
            self._shown = None


def _rich_bar() -> "Progress":
    from rich import progress
    from rich.console import Console, RenderableType
    from rich.text import Text

    class NotedProgress(progress.Progress):
        def get_renderables(self) -> Iterator[RenderableType]:
            yield from super().get_renderables()
            yield from (Text(task.fields["note"]) for task in self.tasks if task.fields["note"])

    bar = NotedProgress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        get_time=monotonic,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", note="")
    return bar
