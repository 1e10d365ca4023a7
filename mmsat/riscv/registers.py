"""One numbering for all that a dependency can pass through: x0-x31, f0-f31, and `fcsr`'s fields."""

ZERO, RA, SP = 0, 1, 2
F0 = 32
NX, UF, OF, DZ, NV, FRM = range(64, 70)


def _run(prefix: str, start: int, end: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(start, end)]


NAMES = (
    *("zero", "ra", "sp", "gp", "tp", *_run("t", 0, 3), "s0", "s1"),
    *(*_run("a", 0, 8), *_run("s", 2, 12), *_run("t", 3, 7)),
    *(*_run("ft", 0, 8), "fs0", "fs1", *_run("fa", 0, 8), *_run("fs", 2, 12), *_run("ft", 8, 12)),
    *("NX", "UF", "OF", "DZ", "NV", "frm"),
)
"""By number, as the calling convention has them."""

REGISTERS = {
    **{name: number for number, name in enumerate(NAMES[:NX])},
    **{name: number for number, name in enumerate(_run("x", 0, 32) + _run("f", 0, 32))},
    "fp": 8,
}
"""By every name that an assembler takes."""

CSR_FIELDS = {1: (NX, UF, OF, DZ, NV), 2: (FRM,), 3: (NX, UF, OF, DZ, NV, FRM)}
"""Of `fflags`, `frm` and `fcsr`. The manual tracks dependencies through no other CSR of RV64GC."""

TRANSLATING = {0x180: "satp", 0x280: "vsatp", 0x680: "hgatp"}
"""The CSRs whose top field, unless it is 0, turns on address translation."""
