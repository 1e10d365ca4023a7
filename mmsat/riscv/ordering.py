"""What RVWMO takes from an instruction: syntactic dependencies, marks, and the kind of a fence.

The rules are those of the RISC-V manual's "Source and Destination Register Listings".
"""

from typing import NamedTuple

from mmsat.kinds import Mark
from mmsat.riscv.opcodes import DYNAMIC, Instruction, Role
from mmsat.riscv.registers import CSR_FIELDS, FRM, ZERO

Carried = tuple[tuple[int, tuple[int, ...]], ...]


class Flow(NamedTuple):
    """How dependencies enter and leave one instruction. x0 stands for no register.

    Attributes:
        address, data: its access depends in that way on whatever this register does.
        control: all later events depend on whatever these do.
        result: afterwards this depends on the access alone: on a load, an AMO, or the store of an
            `sc`. After a failed `sc` it depends on nothing.
        carried: pairs of a destination and its sources. Afterwards each destination depends on
            just what its sources did before the instruction.
    """

    address: int = ZERO
    data: int = ZERO
    control: tuple[int, ...] = ()
    result: int = ZERO
    carried: Carried = ()


def flow(instruction: Instruction) -> Flow:
    opcode, rd, rs1, rs2, rs3 = instruction[:5]
    if opcode.size:
        return Flow(address=rs1, data=rs2, result=rd)
    if opcode.role is Role.CSR:
        return Flow(carried=_through_csr(instruction))
    sources = _real(rs1, rs2, rs3, FRM if instruction.rounding == DYNAMIC else ZERO)
    if opcode.role in (Role.BRANCH, Role.JUMP):
        return Flow(control=sources, carried=_into(rd, ()))
    accumulated = tuple((flag, (flag, *sources)) for flag in opcode.flags)
    return Flow(carried=accumulated + _into(rd, sources))


def _through_csr(instruction: Instruction) -> Carried:
    fields, source = CSR_FIELDS.get(instruction.csr, ()), _real(instruction.rs1)
    replaces = instruction.opcode.name.startswith("csrrw")
    written = tuple((field, source if replaces else (field, *source)) for field in fields)
    return written + _into(instruction.rd, fields)


def _real(*registers: int) -> tuple[int, ...]:
    return tuple(filter(None, registers))


def _into(destination: int, sources: tuple[int, ...]) -> Carried:
    return ((destination, sources),) if destination != ZERO else ()


def access_mark(instruction: Instruction) -> Mark:
    """Alone, `.rl` means nothing on an `lr`, and `.aq` nothing on an `sc`."""
    if instruction.aq and instruction.rl:
        return Mark.ACQ_REL
    if instruction.aq and instruction.opcode.role is not Role.SC:
        return Mark.ACQUIRE
    if instruction.rl and instruction.opcode.role is not Role.LR:
        return Mark.RELEASE
    return Mark.NONE


def fence_mark(instruction: Instruction) -> Mark | None:
    """None for a fence that orders only devices, or nothing, as `pause` does."""
    if instruction.opcode.name != "fence":
        return Mark.TSO if instruction.opcode.name == "fence.tso" else Mark.INSTRUCTION
    before, after = instruction.before.lstrip("io"), instruction.after.lstrip("io")
    return Mark[f"{before}_{after}".upper()] if before and after else None
