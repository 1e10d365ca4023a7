"""Records and checks many runs, and counts their verdicts by workload and by opcode."""

import platform
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mmsat.checking import check
from mmsat.decide import Verdict
from mmsat.errors import InputError, UndecidedError
from mmsat.formats import parse
from mmsat.workloads.recorder import assemble, record
from mmsat.workloads.recorder.faults import FAULTS
from mmsat.workloads.recorder.opcodes import Opcode
from mmsat.workloads.recorder.recipe import Recipe, find_workload, make_recipe

_X86 = ("x86_64", "amd64", "i386", "i686", "x86")


class Trial(NamedTuple):
    """One run, checked.

    Attributes:
        text: what the program printed.
        core: the lines of the core, as text.
    """

    recipe: Recipe
    verdict: Verdict
    explanation: str
    opcodes: frozenset[Opcode]
    text: str = ""
    core: Sequence[str] = ()


def recipes(
    workloads: Sequence[str], seeds: range, broken: bool, **options: Any
) -> Iterator[Recipe]:
    """Every variant of the workloads for each seed. Any eight seeds in a row cover all sizes."""
    for seed in seeds:
        for name in workloads:
            widths = find_workload(name).widths
            width = widths[seed // 2 % len(widths)]
            for variant in _broken_variants(name) if broken else _variants(name):
                yield make_recipe(name, seed=seed, width=width, **variant, **options)


def _variants(workload: str) -> list[dict[str, Any]]:
    # Only x86 promises anything of the other kinds of access.
    x86 = platform.machine().lower() in _X86
    kinds = find_workload(workload).accesses
    return [{"accesses": kind} for kind in kinds if x86 or kind == "atomic"]


def _broken_variants(workload: str) -> list[dict[str, Any]]:
    return [{"broken": family} for family, fault in FAULTS.items() if fault.workload == workload]


def try_recipe(recipe: Recipe, runtime: str, timeout: float | None) -> Trial:
    """Record and check. A run that fails or hangs is never counted as consistent."""
    try:
        recording = record(recipe, runtime)
    except UndecidedError as error:
        return Trial(recipe, Verdict.UNKNOWN, str(error), assemble(recipe).opcodes)
    opcodes, text = recording.program.opcodes, recording.text
    try:
        result = check(parse(text), recipe.model, timeout=timeout)
    except InputError as error:
        return Trial(recipe, Verdict.UNKNOWN, f"the output is no trace: {error}", opcodes, text)
    if recording.hung and result.verdict is Verdict.CONSISTENT:
        return Trial(
            recipe, Verdict.UNKNOWN, "the run hung, though nothing shows why", opcodes, text
        )
    lines = text.split("\n") if result.core else []
    core = [lines[number - 1] for number in result.core or ()]
    return Trial(recipe, result.verdict, str(result), opcodes, text, core)


class Tally:
    """Verdicts by variant of a workload and by family of opcodes.

    Attributes:
        widths: those that each family ran at.
        in_core: how many cores hold an event of each family.
    """

    def __init__(self) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self.by_variant: dict[tuple[str, str], Counter[Verdict]] = defaultdict(Counter)
        self.by_family: dict[str, Counter[Verdict]] = defaultdict(Counter)
        self.widths: dict[str, set[int]] = defaultdict(set)
        self.in_core: Counter[str] = Counter()

    def add(self, trial: Trial) -> None:
        self.verdicts[trial.verdict] += 1
        self.by_variant[trial.recipe.variant, trial.recipe.model][trial.verdict] += 1
        for family in {opcode.family for opcode in trial.opcodes}:
            self.by_family[family][trial.verdict] += 1
        for opcode in trial.opcodes:
            self.widths[opcode.family].add(opcode.size.width)
        self.in_core.update(
            {opcode.family for opcode in trial.opcodes if any(map(opcode.wrote, trial.core))}
        )
