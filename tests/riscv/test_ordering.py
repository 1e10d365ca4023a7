from itertools import combinations

import pytest

from mmsat.kinds import Mark
from mmsat.riscv import NAMES, OPCODES, REGISTERS, Instruction, access_mark, fence_mark, flow
from mmsat.riscv.opcodes import DYNAMIC

FLAGS = "NX UF OF DZ NV"


def instruction(name, *registers, **more):
    return Instruction(OPCODES[name], *(REGISTERS[each] for each in registers), **more)


def carried(*arguments, **more):
    pairs = flow(instruction(*arguments, **more)).carried
    return {NAMES[to]: " ".join(NAMES[each] for each in sources) for to, sources in pairs}


def test_no_word_is_two_instructions_but_for_fence_tso():
    pairs = combinations(OPCODES.values(), 2)
    both = [(a.name, b.name) for a, b in pairs if not (a.match ^ b.match) & a.mask & b.mask]
    assert both == [("fence.tso", "fence")]


def test_arithmetic_carries_a_dependency_whatever_it_computes_but_never_through_x0():
    assert carried("xor", "a0", "a1", "a1") == {"a0": "a1 a1"}
    assert carried("add", "a0", "x0", "a1") == {"a0": "a1"}
    assert carried("add", "x0", "a0", "a1") == {}
    assert carried("lui", "a0") == {"a0": ""}


@pytest.mark.parametrize("name", ["amoadd.w", "sc.d"])
def test_the_result_of_an_access_depends_on_that_access_alone(name):
    assert flow(instruction(name, "x5", "x6", "x7")) == (6, 7, (), 5, ())


def test_branches_and_indirect_jumps_control_and_a_link_depends_on_nothing():
    assert flow(instruction("beq", "x0", "x6", "x7")).control == (6, 7)
    assert flow(instruction("jalr", "x1", "x6")) == (0, 0, (6,), 0, ((1, ()),))


def test_flags_accumulate_and_only_dynamic_rounding_reads_frm():
    assert carried("fmin.s", "fa0", "fa1", "fa2") == {"fa0": "fa1 fa2", "NV": "NV fa1 fa2"}
    rounded = carried("fcvt.s.w", "fa0", "a1", rounding=DYNAMIC)
    assert rounded == {"fa0": "a1 frm", "NX": "NX a1 frm"}


def test_only_the_floating_point_csrs_carry_dependencies():
    assert carried("csrrw", "a0", "a1", csr=2) == {"a0": "frm", "frm": "a1"}
    assert carried("csrrs", "a0", "a1", csr=2) == {"a0": "frm", "frm": "frm a1"}
    assert carried("csrrwi", "a0", csr=1) == {"a0": FLAGS} | dict.fromkeys(FLAGS.split(), "")
    assert carried("csrrs", "a0", csr=3)["a0"] == f"{FLAGS} frm"
    assert carried("csrrw", "a0", "a1", csr=0x341) == {"a0": ""}


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("amoor.w", [Mark.NONE, Mark.RELEASE, Mark.ACQUIRE, Mark.ACQ_REL]),
        ("lr.w", [Mark.NONE, Mark.NONE, Mark.ACQUIRE, Mark.ACQ_REL]),
        ("sc.w", [Mark.NONE, Mark.RELEASE, Mark.NONE, Mark.ACQ_REL]),
    ],
)
def test_marks_follow_aq_and_rl(name, marks):
    bits = [(aq, rl) for aq in (False, True) for rl in (False, True)]
    assert [access_mark(instruction(name, aq=aq, rl=rl)) for aq, rl in bits] == marks


def test_a_fence_counts_for_its_reads_and_writes():
    assert fence_mark(instruction("fence", before="iorw", after="ow")) is Mark.RW_W
    assert fence_mark(instruction("fence", before="io", after="rw")) is None
    assert fence_mark(instruction("fence", before="w")) is None
    assert fence_mark(instruction("fence.tso")) is Mark.TSO
    assert fence_mark(instruction("fence.i")) is Mark.INSTRUCTION
