"""Reads a history that is JSON, in which keywords are strings."""

from collections.abc import Iterator

from mmsat.formats.jepsen.maps import MapReader
from mmsat.formats.jepsen.tokens import JSON
from mmsat.formats.source import Source
from mmsat.trace import Trace


def read(source: Source) -> Iterator[Trace]:
    yield MapReader(source, "json", JSON).trace()
