"""Writes an output file whole or not at all, and never over something of the user's."""

import io
import os
import shutil
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO

from mmsat.campaign.inputs import has_trace_extension
from mmsat.campaign.reports import CORE_MARK
from mmsat.errors import InputError
from mmsat.formats.files import chunks, size_of

STANDARD_OUTPUT = Path("-")


def protect(inputs: Iterable[object], outputs: list[Path]) -> None:
    """Refuse outputs that would replace each other, a file named among `inputs`, or a trace."""
    keep_apart(inputs, outputs)
    for path in outputs:
        # `--html *.trace`, typed as if that were a flag, would take the first trace for the report.
        if _is_users_trace(path):
            raise InputError("this would overwrite a trace; name another file", str(path))


def keep_apart(inputs: Iterable[object], outputs: list[Path]) -> None:
    """Refuse outputs that would replace each other, or a file named among `inputs`."""
    if not outputs:
        return
    taken = {os.path.realpath(name) for name in inputs if isinstance(name, str) and name != "-"}
    for path in outputs:
        if (real := os.path.realpath(path)) in taken:
            raise InputError("this would overwrite an input or another output", str(path))
        taken.add(real)


def _is_users_trace(path: Path) -> bool:
    if not has_trace_extension(path.name) or not size_of(str(path)):
        return False
    return not b"".join(deque(chunks(path), 2)).endswith(CORE_MARK.encode())


def whole_file(path: Path) -> AbstractContextManager[TextIO]:
    """A UTF-8 file that takes the place of `path` only if the block ends without an exception.

    Enter it before long work, so that an unwritable path is refused first. Bytes go to `.buffer`.
    As with inputs, `-` is the standard stream, and a name that ends in `.gz` means gzip.
    """
    if path == STANDARD_OUTPUT:
        return nullcontext(sys.stdout)
    return _compressing(path) if path.suffix.lower() == ".gz" else _replacing(path)


@contextmanager
def _compressing(path: Path) -> Iterator[TextIO]:
    """By way of a real file, which a solver needs for its proof."""
    from gzip import GzipFile
    from tempfile import TemporaryFile

    with (
        _replacing(path) as archive,
        io.TextIOWrapper(TemporaryFile(), "utf-8", "backslashreplace") as file,
    ):
        yield file
        file.seek(0)
        with GzipFile("", "wb", compresslevel=6, fileobj=archive.buffer, mtime=0) as compressed:
            shutil.copyfileobj(file.buffer, compressed)


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must not be replaced.
        with _create(path, "w", path) as file:
            yield file
        return
    target = path.resolve()
    draft = target.with_name(f".mmsat-{os.urandom(6).hex()}.part")
    try:
        with _create(draft, "x", path) as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except BaseException:
        if draft.exists():
            draft.unlink()
        raise


def _create(path: Path, mode: str, asked_for: Path) -> TextIO:
    with _naming(asked_for):
        raw = _File(path, mode)
    raw.asked_for = asked_for
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace")


class _File(io.FileIO):
    """Python does not say which file a full disk stopped."""

    asked_for: Path

    def write(self, data: Any, /) -> int:
        with _naming(self.asked_for):
            return super().write(data)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"can't write here: {error.strerror}", str(path)) from None
