"""Reads a history that is EDN."""

from collections.abc import Iterator

from mmsat.formats.jepsen.maps import MapReader
from mmsat.formats.jepsen.tokens import EDN
from mmsat.formats.source import Source
from mmsat.trace import Trace


def read(source: Source) -> Iterator[Trace]:
    yield MapReader(source, "edn", EDN).trace()
