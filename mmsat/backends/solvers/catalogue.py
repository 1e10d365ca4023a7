"""Which solvers PySAT ships, and how they differ."""

from enum import Enum, auto
from typing import NamedTuple

from mmsat.errors import InputError


class Lineage(Enum):
    """Solvers of one lineage take the same arguments."""

    MINISAT = auto()
    ERGO = auto()
    CADICAL = auto()
    KISSAT = auto()
    LINGELING = auto()


class Kind(NamedTuple):
    prefix: str  # of its functions in the extension module
    lineage: Lineage
    proves: bool = False  # can write a DRUP proof as text
    resumable: bool = True  # stops soon after some conflicts, and goes on from there
    disabled: tuple[str, ...] = ()  # options to switch off

    @property
    def incremental(self) -> bool:
        return self.lineage is not Lineage.KISSAT


SOLVERS = {
    "cadical103": Kind("cadical103", Lineage.CADICAL),
    "cadical153": Kind("cadical153", Lineage.CADICAL),
    "cadical195": Kind("cadical195", Lineage.CADICAL),
    # Factoring makes variables of its own, and reading a model that has some aborts the process.
    # Its preprocessing heeds no limit on conflicts.
    "cadical300": Kind("cadical300", Lineage.CADICAL, disabled=("factor", "preprocesslight")),
    "ergo": Kind("ergo", Lineage.ERGO),
    "gluecard3": Kind("gluecard3", Lineage.MINISAT, proves=True),
    "gluecard4": Kind("gluecard41", Lineage.MINISAT, proves=True),
    "glucose3": Kind("glucose3", Lineage.MINISAT, proves=True),
    "glucose4": Kind("glucose41", Lineage.MINISAT, proves=True),
    "glucose42": Kind("glucose421", Lineage.MINISAT, proves=True),
    "kissat404": Kind("kissat404", Lineage.KISSAT, resumable=False),
    "lingeling": Kind("lingeling", Lineage.LINGELING, resumable=False),
    "maplechrono": Kind("maplechrono", Lineage.MINISAT),
    "maplecm": Kind("maplecm", Lineage.MINISAT, resumable=False),  # simplifies for seconds first
    "maplesat": Kind("maplesat", Lineage.MINISAT),
    "mergesat3": Kind("mergesat3", Lineage.MINISAT),
    "minicard": Kind("minicard", Lineage.MINISAT),
    "minisat22": Kind("minisat22", Lineage.MINISAT),
    "minisatep": Kind("minisatep", Lineage.MINISAT),
}
DEFAULT_SOLVER = "glucose4"  # it must write proofs, for `resolve`


def installed_solvers(incremental: bool) -> list[str]:
    """The keys of `SOLVERS` that this build of PySAT has; on Windows, for one, it lacks `ergo`."""
    import pysolvers

    return [
        name
        for name, kind in SOLVERS.items()
        if hasattr(pysolvers, f"{kind.prefix}_new") and (kind.incremental or not incremental)
    ]


def solver_name(name: str | None, incremental: bool) -> str:
    """The key in `SOLVERS` for `name`, or the default. Raises `InputError` if there is none."""
    key = (name or DEFAULT_SOLVER).lower()
    if key == DEFAULT_SOLVER:  # every build has it, and most checks never load PySAT
        return key
    if key in (names := installed_solvers(incremental)):
        return key
    if key not in SOLVERS:
        found = "is unknown"
    elif key in installed_solvers(incremental=False):
        found = "is not incremental, which this backend needs"
    else:
        found = "is not in the installed PySAT"
    raise InputError(f"the solver {name!r} {found}; expected one of: {', '.join(names)}")
