"""Reads Spike's commit log: a line for each instruction that a RISC-V hart retired."""

from collections.abc import Iterator, Sequence

from mmsat.formats.commits.log import Log
from mmsat.formats.source import Source
from mmsat.trace import Trace


def read(source: Source) -> Iterator[Trace]:
    yield read_harts([source], source.file)


def read_harts(sources: Sequence[Source], name: str | None) -> Trace:
    """One run, from files that have no hart in common."""
    log = Log(name, sum(source.size for source in sources), sources[0].initial, sources[0].ignored)
    for source in sources:
        log.read(source)
    trace = log.finish()
    trace.default_model = sources[0].default_model
    return trace
