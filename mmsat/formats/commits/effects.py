"""What an instruction word means for a trace, worked out once however often it retires."""

from mmsat import buffers
from mmsat.riscv import NAMES, Flow, Instruction, Role, access_mark, fence_mark, flow
from mmsat.riscv.decoding import decode, other_access
from mmsat.riscv.ordering import Carried
from mmsat.riscv.registers import CSR_FIELDS, TRANSLATING, ZERO

SPARE = len(NAMES)
"""From here on, registers hold what is under way within an instruction."""
REGISTER_COUNT = SPARE + len(CSR_FIELDS[3]) + 1


class Effect:
    """An instruction's `Flow` and `Opcode` as plain numbers.

    Attributes:
        known: whether it could be decoded. If not, all that it writes depends on nothing.
        refusal: its name, if it touches memory in a way that is not modelled.
        may_tear: whether it is an `fld` or `fsd` of RV32, which RVWMO lets a core cut up at will.
        written: a bit for the `x` or `f` register that it writes, if there is one.
        is_fence: whether it is a fence on memory; `mark` is then its kind.
        sets_translation: whether it may write a mode into `satp` or the like.
        unions: three registers each. In turn, the first comes to depend on what the others do.
    """

    def __init__(self, word: int, xlen: int) -> None:
        instruction = decode(word, xlen)
        self.known = instruction is not None
        self.refusal = None if instruction else other_access(word)
        self.name = f"{word:#x}"
        self.role: int = Role.COMPUTE
        self.size = self.mark = 0
        self.is_fence = self.extends_sign = self.sets_translation = False
        if instruction:
            self._describe(instruction)
        paths = flow(instruction) if instruction else Flow()
        self.may_tear = 8 * self.size > xlen
        self.written = 1 << instruction.rd & ~1 if instruction else 0
        self.address, self.data, self.result = paths.address, paths.data, paths.result
        self.first_control, self.second_control = (*paths.control, ZERO, ZERO)[:2]
        self.unions = buffers.ints_of(_unions(paths.carried))

    def _describe(self, instruction: Instruction) -> None:
        opcode = instruction.opcode
        self.name = opcode.name or self.name
        self.role, self.size, self.extends_sign = opcode.role, opcode.size, opcode.signed
        mark = fence_mark(instruction) if opcode.role is Role.FENCE else access_mark(instruction)
        self.is_fence = opcode.role is Role.FENCE and mark is not None
        self.mark = mark or 0
        self.sets_translation = instruction.csr in TRANSLATING and instruction.rs1 != ZERO


def _unions(carried: Carried) -> list[int]:
    """Assignments that happen at once, as steps of two sources each."""
    if len(carried) == 1 and len(carried[0][1]) <= 2:
        destination, sources = carried[0]
        return [destination, *sources, ZERO, ZERO][:3]
    steps, moves = [], []
    for spare, (destination, sources) in enumerate(carried, SPARE):
        steps += [spare, *sources[:2], ZERO, ZERO][:3]
        for source in sources[2:]:
            steps += [spare, spare, source]
        moves += [destination, spare, ZERO]
    return steps + moves
