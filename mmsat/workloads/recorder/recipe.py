"""The workloads, and the choices that make one of them a program."""

from dataclasses import dataclass
from typing import NamedTuple

from mmsat.errors import InputError
from mmsat.workloads.recorder.faults import FAULTS


class Accesses(NamedTuple):
    """How a workload's shared loads and stores are compiled, and the model that this gives."""

    load: tuple[str, ...]
    store: tuple[str, ...]
    model: str


# All but `atomic` rest on the hardware being x86: WebAssembly promises less of plain accesses.
ACCESSES = {
    "plain": Accesses(("plain_load",), ("plain_store",), "tso"),
    "atomic": Accesses(("load",), ("store",), "sc"),
    "fence-after-stores": Accesses(("plain_load",), ("plain_store", "fence"), "sc"),
    "exchange-for-stores": Accesses(("plain_load",), ("xchg",), "sc"),
    "fence-before-loads": Accesses(("fence", "plain_load"), ("plain_store",), "sc"),
    "add-0-for-loads": Accesses(("add",), ("plain_store",), "sc"),
}


class Workload(NamedTuple):
    """What a file in `wat/` can be run with. The first choice of each kind is the default."""

    accesses: tuple[str, ...] = ("atomic",)
    widths: tuple[int, ...] = (64, 32, 16, 8)
    in_pairs: bool = False


WORKLOADS = {
    "random": Workload(("plain", "atomic"), widths=(64,)),  # 64 is only its widest
    "random-axe": Workload(("plain", "atomic"), widths=(32,)),
    "add-sub": Workload(),
    "and-or": Workload(in_pairs=True),
    "xor": Workload(),
    "xchg": Workload(),
    "lock": Workload(widths=(64, 32)),
    "peterson": Workload(tuple(ACCESSES), in_pairs=True),
    "store-buffering": Workload(tuple(ACCESSES), in_pairs=True),
}

DEFAULT_OPS = 10_000
DEFAULT_PATIENCE = 2.0
_MOST_OPS = 20_000_000
_MOST_THREADS = 64


@dataclass(frozen=True)
class Recipe:
    """One program, in full. `make_recipe` fills in the defaults and checks the rest."""

    workload: str
    ops: int
    threads: int
    seed: int
    width: int
    accesses: str
    broken: str | None
    patience: float

    @property
    def model(self) -> str:
        """The model that every recording must satisfy."""
        return ACCESSES[self.accesses].model

    @property
    def variant(self) -> str:
        """The workload, with the options that change what it tests."""
        words = [self.workload]
        if len(WORKLOADS[self.workload].accesses) > 1:
            words += ["--accesses", self.accesses]
        if self.broken:
            words += ["--broken", self.broken]
        return " ".join(words)

    @property
    def command(self) -> str:
        sizes = f"--ops {self.ops} --threads {self.threads} --width {self.width}"
        return f"mmsat record {self.variant} {sizes} --seed {self.seed}"


def make_recipe(
    workload: str,
    *,
    ops: int = DEFAULT_OPS,
    threads: int | None = None,
    seed: int = 0,
    width: int | None = None,
    accesses: str | None = None,
    broken: str | None = None,
    patience: float = DEFAULT_PATIENCE,
) -> Recipe:
    """Describe a run.

    Args:
        ops: the least number of events, unless the run hangs.
        threads: by default 2 for workloads that run in pairs, and 4 for the others.
        width: the bits in each location.
        accesses: a key of `ACCESSES`.
        broken: a key of `FAULTS`: the family of opcodes to break on purpose.
        patience: the seconds without progress after which the watchdog ends the run.
    """
    choices = find_workload(workload)
    if threads is None:
        threads = 2 if choices.in_pairs else 4
    if broken is not None:
        accesses = _accesses_for_fault(broken, workload, accesses)
    width = choices.widths[0] if width is None else width
    accesses = choices.accesses[0] if accesses is None else accesses
    _require_one_of("width", width, choices.widths)
    _require_one_of("accesses", accesses, choices.accesses)
    _require_within("ops", ops, 1, _MOST_OPS)
    _require_within("threads", threads, 2 if broken else 1, _MOST_THREADS)
    _require_within("seed", seed, 0, 2**64 - 1)
    _require_within("patience", patience, 0.01, 3600)
    if choices.in_pairs and threads % 2:
        raise InputError(f"found threads {threads}, expected an even number for {workload}")
    return Recipe(workload, ops, threads, seed, width, accesses, broken, patience)


def find_workload(name: str) -> Workload:
    _require_one_of("the workload", name, tuple(WORKLOADS))
    return WORKLOADS[name]


def _accesses_for_fault(broken: str, workload: str, accesses: str | None) -> str | None:
    _require_one_of("the broken family", broken, tuple(FAULTS))
    fault = FAULTS[broken]
    if workload != fault.workload:
        raise InputError(f"a broken {broken} is tried in {fault.workload}, not in {workload}")
    if fault.accesses and accesses not in (None, fault.accesses):
        raise InputError(f"a broken {broken} needs the accesses {fault.accesses}")
    return accesses or fault.accesses


def _require_one_of(what: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"found {what} {value!r}, expected one of: {', '.join(map(str, choices))}")


def _require_within(what: str, value: float, least: float, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"found {what} {value}, expected {least} to {most:,}")
