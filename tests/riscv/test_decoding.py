import pytest

from mmsat.riscv import OPCODES
from mmsat.riscv.decoding import decode, other_access
from mmsat.riscv.disassembly import disassemble

PC = 0x1000
WORDS = """
64 800f8503 lb a0, -2048(t6)
64 7ff16d83 lwu s11, 2047(sp)
64 feb61ea3 sh a1, -3(a2)
64 0131bc27 fsd fs3, 24(gp)
64 140727af lr.w.aq a5, (a4)
64 1ac6b5af sc.d.rl a1, a2, (a3)
64 e663b02f amomaxu.d.aqrl zero, t1, (t2)
64 0f50000f fence iorw, ow
64 8330000f fence.tso
64 d4b57b63 bgeu a0, a1, 0x556
64 2abaa0ef jal ra, 0xabaaa
64 757d lui a0, 0xfffff
64 41f5d51b sraiw a0, a1, 31
64 00102573 csrrs a0, fflags, zero
64 fac5f54f fnmadd.d fa0, fa1, fa2, ft11
64 c005f553 fcvt.w.s a0, fa1
64 76d0 ld a2, 168(a3)
64 e6a6 sd s1, 328(sp)
64 2532 fld fa0, 264(sp)
64 409e lw ra, 196(sp)
64 c07c sw a5, 68(s0)
64 353d addiw a0, a0, -17
64 714d addi sp, sp, -336
64 1548 addi a0, sp, 676
64 8d7d and a0, a0, a5
64 931e add t1, t1, t2
64 fbb9 bne a5, zero, 0xf56
64 ab99 jal zero, 0x1556
32 61e8 flw fa0, 68(a1)
32 e302 fsw ft0, 132(sp)
32 3b99 jal ra, 0xd56
32 7785 lui a5, 0xfffe1
"""
"""What the GNU assembler makes of each line; a compressed word is beside its expansion."""


@pytest.mark.parametrize("line", WORDS.strip().splitlines())
def test_a_word_is_disassembled_as_it_was_written(line):
    xlen, word, text = line.split(maxsplit=2)
    assert disassemble(int(word, 16), int(xlen), PC) == text


def test_every_opcode_is_decoded_where_it_exists():
    for opcode in OPCODES.values():
        assert decode(opcode.match, 64).opcode is opcode
        narrow = decode(opcode.match, 32)
        assert (narrow is not None and narrow.opcode is opcode) == (opcode.xlen == 32)


def test_another_extensions_arithmetic_has_its_operands():
    sh1add, clz = decode(0x20C5A533, 64), decode(0x60059513, 64)
    assert (sh1add.rd, sh1add.rs1, sh1add.rs2) == (10, 11, 12)
    assert (clz.rd, clz.rs1, clz.rs2) == (10, 11, 0)


@pytest.mark.parametrize(
    ("word", "name"),
    [
        (0x02056087, "vle32.v"),
        (0x020570A7, "vse64.v"),
        (0x06250087, "vluxei8.v"),
        (0x0045200F, "cbo.zero"),
        (0x0025200F, "cbo.flush"),
        (0x28C5A52F, "amocas.w"),
        (0x00051007, "flh"),
        (0x6C05C573, "hlv.d"),
    ],
)
def test_other_accesses_are_named(word, name):
    assert decode(word, 64) is None
    assert other_access(word).split()[0] == name
