"""The size and the mix of a simulated run."""

from dataclasses import dataclass

from mmsat.errors import InputError

_RANGES = {
    "ops": (1, 100_000_000),
    "threads": (1, 4096),
    "locations": (1, 10_000_000),
    "seed": (0, 2**64 - 1),
    "values": (0, 2**31 - 1),
    "window": (1, 4096),
    "burst": (1, 100_000_000),
    "skew": (1, 1_000_000),
    "writes": (0, 1),
    "fences": (0, 1),
    "rmws": (0, 1),
    "marks": (0, 1),
    "deps": (0, 1),
    "uncertain": (0, 1),
}


@dataclass(frozen=True, kw_only=True)
class Shape:
    """What to simulate. One shape gives one trace, on every platform.

    Attributes:
        ops: operations in all.
        values: draw written values from 1 to this; 0 makes each one unique.
        window: pending operations per thread, or the delivery lag between replicas.
        burst: the mean number of steps that a thread runs before another does.
        skew: how many times faster the first thread runs than the last.
        writes: the share of writes among plain accesses.
        fences, rmws: the shares of fences and of atomic read-modify-writes.
        marks: the share of accesses with a mark.
        deps: the chance of each kind of dependency. These four are 0 by default, but not on the
            machines that have marks or dependencies.
        uncertain: the share of writes whose outcome is never learned (`linearizable` only).
        sizes: each location is a word of 8 bytes, and an access takes 1, 2, 4 or all of them.
        stamps: give events begin and end stamps.
        interleaved: list events as they were issued, instead of thread by thread.
        bug: plant a violation in a machine's trace, or a program's own bug.
        misread: change one read near the end to a value that its thread saw overwritten.
        fault: the name of a rule that the machine ignores.
    """

    ops: int = 1000
    threads: int = 4
    locations: int = 4
    seed: int = 0
    values: int = 0
    window: int = 8
    burst: int = 1
    skew: int = 1
    writes: float = 0.5
    fences: float | None = None
    rmws: float | None = None
    marks: float | None = None
    deps: float | None = None
    uncertain: float = 0.0
    sizes: bool = False
    stamps: bool = False
    interleaved: bool = False
    bug: bool = False
    misread: bool = False
    fault: str | None = None

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(f"found {name} {value}, expected {least} to {most:,}")
        if (self.fences or 0) + (self.rmws or 0) > 1:
            raise InputError("the shares of fences and rmws add up to more than 1")
        if self.sizes and self.misread:
            raise InputError("a misread needs accesses of one size")
        if self.bug and self.threads < 2:
            raise InputError("a planted bug needs at least 2 threads")
