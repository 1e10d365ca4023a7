import pytest
from litmus_tests import SAMPLES, assembly, functions

from mmsat import InputError, litmus

RESULTS = {"RISCV": "x9", "AArch64": "X9", "PPC": "r9", "X86_64": "rbx", "X86": "EBX"}
POINTERS = {
    "RISCV": "0:a0=x; 0:a1=y; 1:a0=x; 1:a1=y;",
    "AArch64": "0:X0=x; 0:X1=y; 0:X2=z; 1:X0=x; 1:X1=y; 1:X2=z;",
    "PPC": "0:r1=x; 0:r2=y; 1:r1=x; 1:r2=y;",
    "X86_64": "",
    "X86": "",
}


def run(text, model=None, **options):
    return litmus.run(litmus.parse(text), model, **options)


@pytest.mark.parametrize(
    ("architecture", "code", "values"),
    [
        ("RISCV", "li t0,0x7fffffff; addiw s1,t0,1", [-(2**31)]),
        ("RISCV", "li t0,-8; srliw s1,t0,1", [2**31 - 4]),
        ("RISCV", "li t0,-8; li t1,33; sraw s1,t0,t1", [-4]),
        ("RISCV", "li t0,-1; srli s1,t0,60", [15]),
        ("RISCV", "li t0,-1; sltiu t1,t0,1; slti t2,t0,1; sub s1,t1,t2", [-1]),
        ("RISCV", "lui s1,0x80000; li zero,1; add s1,s1,zero", [-(2**31)]),
        ("RISCV", "li t0,0x180; sb t0,(a0); lb t1,(a0); lbu t2,(a0); mul s1,t1,t2", [-(2**14)]),
        ("RISCV", "li t0,-2; sw t0,(a0); li t0,3; amominu.w x0,t0,(a0); lw s1,(a0)", [3]),
        ("RISCV", "li t0,-2; sw t0,(a0); li t0,3; amomin.w x0,t0,(a0); lw s1,(a0)", [-2]),
        ("RISCV", "li t0,0x1234; sh t0,2(a0); lw s1,(a0); lbu t0,3(a0); or s1,s1,t0", [0x12340012]),
        ("RISCV", "lr.w t0,(a0); sc.w s1,t0,(a0)", [0, 1]),
        ("RISCV", "lr.w t0,(a0); sc.w s1,t0,(a1)", [1]),
        ("RISCV", "li t0,10; L: addi s1,s1,2; addi t0,t0,-1; bnez t0,L", [20]),
        ("AArch64", "MOV W9,#-1", [2**32 - 1]),
        ("AArch64", "MOV W3,#-4; ADD X9,XZR,W3,SXTW #1", [-8]),
        ("AArch64", "MOV W3,#-4; ASR W3,W3,#1; SXTW X9,W3", [-2]),
        ("AArch64", "MOV W3,#-1; CMP W3,#1; B.HI L; MOV W9,#1; L: B.GT M; ADD W9,W9,#2; M:", [2]),
        ("AArch64", "MOV W3,#255; STRB W3,[X0]; LDRSB X9,[X0]", [-1]),
        ("AArch64", "MOV W3,#7; STSET W3,[X0]; MOV W3,#2; STCLR W3,[X0]; LDR W9,[X0]", [5]),
        ("AArch64", "MOV W3,#7; CAS W4,W3,[X0]; CAS W9,WZR,[X0]", [7]),
        ("AArch64", "MOV W3,#1; STRB W3,[X0,#1]; LDR W9,[X0]", [256]),
        ("PPC", "li r0,5; addi r9,r0,1; subf r9,r0,r9", [-4]),
        ("PPC", "li r3,-1; stw r3,0(r1); lwzx r9,r0,r1", [2**32 - 1]),
        ("PPC", "li r3,6; andi. r4,r3,1; bne L; li r9,1; L:", [1]),
        ("PPC", "lwarx r3,r0,r1; stwcx. r3,r0,r1; blt L; li r9,1; beq L; li r9,2; L:", [1, 2]),
        ("X86_64", "movq $-1,%rbx; addl $0,%ebx", [2**32 - 1]),
        ("X86_64", "movl $3,%ebx; lock xaddl %ebx,(x); subl $1,(x); addl (x),%ebx", [2]),
        ("X86_64", "movq $4,(x); lock cmpxchgq %rcx,(x); je L; movq %rax,%rbx; L:", [4]),
        ("X86", "MOV [x],$2; INC [x]; MOV EAX,[x]; XCHG EAX,EBX", [3]),
    ],
)
def test_instructions_compute_what_the_manuals_say(architecture, code, values):
    result = f"0:{RESULTS[architecture]}"
    initial = f"{POINTERS[architecture]} int64_t {result};"
    answer = run(assembly(architecture, initial, code, "nop", ending=f"locations [{result}]"))
    assert [state[result] for state in answer.states] == values
    assert not answer.cut_off


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("int r = 1 + 2 * 3 - -1 == 8 & 3;", [1]),
        ("int r = 2147483647 + 1 < 0;", [1]),
        ("int r = 0 && atomic_fetch_add(x, 1); r = r || !*x;", [1]),
        ("*e = 3; atomic_compare_exchange_strong(x, e, 5); int r = *e; r = r + *x;", [0]),
        ("int r = atomic_compare_exchange_weak(x, e, 5);", [0, 1]),
        ("atomic_store(x, y); int *p = atomic_load(x); *p = 4; int r = *y;", [4]),
    ],
)
def test_c_computes_what_the_standard_says(body, values):
    answer = run(functions(body, ending="locations [0:r]"))
    assert [state["0:r"] for state in answer.states] == values


WRITERS = {
    "RISCV": "li t0,1; sw t0,(a0); fence w,w; sw t0,(a1)",
    "AArch64": "MOV W3,#1; STR W3,[X0]; STLR W3,[X1]",
    "PPC": "li r3,1; stw r3,0(r1); lwsync; stw r3,0(r2)",
}
READS = {"RISCV": ("t0", "t1"), "AArch64": ("X3", "X4"), "PPC": ("r3", "r4")}
ARM_ADDRESS = "EOR W5,W6,W6; LDR W4,[X0,W5,SXTW]"


@pytest.mark.parametrize(
    ("architecture", "reader", "is_ordered"),
    [
        ("RISCV", "lw t0,(a1); lw t1,(a0)", False),
        ("RISCV", "lw.aq t0,(a1); lw t1,(a0)", True),
        ("RISCV", "lw t0,(a1); andi t2,t0,0; add t2,t2,a0; lw t1,(t2)", True),
        ("RISCV", "lw t0,(a1); mv t2,t0; li t2,0; add t2,t2,a0; lw t1,(t2)", False),
        ("RISCV", "lw t0,(a1); add x0,t0,t0; add t2,x0,a0; lw t1,(t2)", False),
        ("RISCV", "lw t0,(a1); beqz t0,L; L: fence.i; lw t1,(a0)", False),
        ("RISCV", "lw t0,(a1); fence ir,or; lw t1,(a0)", True),
        ("AArch64", "LDR W3,[X1]; CBZ W3,L; L: LDR W4,[X0]", False),
        ("AArch64", "LDR W3,[X1]; CMP W3,#0; B.EQ L; L: ISB; LDR W4,[X0]", True),
        ("AArch64", "LDR W3,[X1]; DSB LD; LDR W4,[X0]", True),
        ("AArch64", f"LDADD W7,W3,[X1]; LDR W6,[X1]; {ARM_ADDRESS}", True),
        ("AArch64", f"SWP W7,W3,[X1]; LDR W6,[X1]; {ARM_ADDRESS}", False),
        ("AArch64", "LDR W3,[X1]; MOV W6,W3; CASA W6,W7,[X1]; LDR W4,[X0]", True),
        ("PPC", "lwz r3,0(r2); cmpw r3,r3; beq L; L: lwz r4,0(r1)", False),
        ("PPC", "lwz r3,0(r2); cmpw r3,r3; beq L; L: isync; lwz r4,0(r1)", True),
        ("PPC", "lwz r3,0(r2); xor r5,r3,r3; lwzx r4,r5,r1", True),
    ],
)
def test_what_orders_the_reads_of_a_message(architecture, reader, is_ordered):
    ending = "exists 1:{}=1 /\\ 1:{}=0".format(*READS[architecture])
    text = assembly(
        architecture, POINTERS[architecture], WRITERS[architecture], reader, ending=ending
    )
    assert run(text).observation == ("Never" if is_ordered else "Sometimes")


@pytest.mark.parametrize(
    ("name", "observation", "states"),
    [
        ("lock", "Always", 1),
        ("swap", "Never", 2),
        ("reserve", "Never", 3),
        ("exchange", "Never", 3),
        ("publish", "Never", 2),
    ],
)
def test_the_samples_have_their_known_answers(name, observation, states):
    answer = litmus.run(litmus.read(SAMPLES / f"{name}.litmus"))
    assert (answer.observation, len(answer.states), answer.flags) == (observation, states, [])


def test_an_aligned_store_is_never_torn():
    reader = "lb t0,1(a0); fence r,r; lb t1,0(a0)"
    ending = "exists 1:t0=1 /\\ 1:t1=0"
    text = assembly("RISCV", POINTERS["RISCV"], "li t0,0x101; sh t0,(a0)", reader, ending=ending)
    assert run(text).observation == "Never"
    assert (
        run(text.replace("sh t0,(a0)", "sb t0,(a0) | ;\n sb t0,1(a0)")).observation == "Sometimes"
    )


def test_a_misaligned_store_may_be_torn():
    writer = "li t0,0x101; sh t0,1(a0)"
    text = assembly("RISCV", POINTERS["RISCV"], writer, "lh t0,1(a0)", ending="locations [1:t0]")
    assert [state["1:x5"] for state in run(text).states] == [0, 1, 0x100, 0x101]


def test_a_race_in_any_execution_makes_the_program_undefined():
    reader = "if (atomic_load_explicit(y, memory_order_relaxed)) { int r = *x; }"
    answer = run(functions("*x = 1; atomic_store(y, 1);", reader, ending="exists x=1"))
    assert answer.undefined
    assert "Undef\nWitnesses\nPositive: 1 Negative: 0\nFlag *undef*\n" in answer.to_text()
    assert [reason.results[0].flags != [] for reason in answer.reasons][-1]


@pytest.mark.parametrize("unroll", [0, 2, 4])
def test_a_spin_is_bounded_and_says_so(unroll):
    spin = "L: addi t1,t1,1; lw t0,(a0); beqz t0,L"
    text = assembly("RISCV", POINTERS["RISCV"], spin, "li t0,1; sw t0,(a0)", ending="exists 0:t1=1")
    answer = run(text, unroll=unroll)
    assert [state["0:x6"] for state in answer.states] == list(range(1, unroll + 2))
    assert "\nLoop Ok\n" in answer.to_text()
    beyond = run(text.replace("0:t1=1", "0:t1=9"), unroll=unroll)
    times = "once" if unroll == 1 else f"{unroll} times"
    assert f"unrolled more than {times} were not tried" in beyond.reasons[0].remark


@pytest.mark.parametrize(
    ("architecture", "code", "model", "words"),
    [
        ("RISCV", "div t0,t1,t2", None, ":4: found the instruction 'div'"),
        ("RISCV", "nop; lw t0,x(a0)", None, ":5: found 'lw t0,x(a0)', whose operands"),
        ("RISCV", "lw t0,(a0); lw t1,(t0)", None, ":5: found 'lw t1,(t0)' with a computed address"),
        ("RISCV", "lw t0,8(a0)", None, ":4: found 'lw t0,8(a0)' with an address that is no"),
        ("RISCV", "lw t0,256(a0)", None, "with an address that is no"),
        ("RISCV", "amoadd.w t0,t0,1(a0)", None, "with a misaligned address"),
        ("RISCV", "j L", None, ":4: found a branch to 'L'"),
        ("RISCV", "L: beqz x0,L", None, "after 400 instructions"),
        ("RISCV", "lr.w t0,(a0); sc.w t0,t0,(a0)", "sc", ":5: sc does not apply"),
        ("RISCV", "nop; fence r,w", "power", "POWER has no 'fence r,w', as on line 5"),
        ("PPC", "stb r3,0(r1); lwz r3,0(r1)", None, "overlap with different sizes, as on line 5"),
        ("PPC", "beq L; L:", None, "before any comparison"),
        ("AArch64", "DSB ST", None, "'DSB ST', whose operands"),
        ("AArch64", "STADD W3,[X0]; DMB LD", None, "after an atomic that returns no value"),
        ("AArch64", f"CAS W6,W7,[X1]; {ARM_ADDRESS}", None, "a pick dependency on a CAS"),
        ("AArch64", "LDR W6,[X0]; CAS W6,W7,[X1]", None, "a pick dependency on a read"),
        ("AArch64", "LDR W3,[X1]; STRB W3,[X0]; LDRH W4,[X0]", None, ":6: found 'LDRH W4,[X0]'"),
        ("AArch64", "SWPB W3,W4,[X0]; LDAR W4,[X0]", None, "only in part"),
        ("AArch64", "STADDH W3,[X0]; STRB W3,[X0]; LDRB W4,[X0,#1]", None, "of another size"),
        ("X86_64", "mov $1,(x)", None, "one size"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(architecture, code, model, words):
    with pytest.raises(InputError) as raised:
        litmus.run(
            litmus.parse(assembly(architecture, POINTERS[architecture], code, "nop"), "f"), model
        )
    assert words in str(raised.value)


def test_a_bad_address_that_no_allowed_execution_reaches_is_no_fault():
    reader = "lw t0,(a1); beqz t0,L; fence r,r; ld t1,(a0); lw t2,(t1); L:"
    writer = "li t0,1; sd a1,(a0); fence w,w; sw t0,(a1)"
    text = assembly("RISCV", POINTERS["RISCV"], writer, reader, ending="locations [1:t1]")
    assert run(text).states == [{"1:x6": 0}, {"1:x6": "y"}]
    with pytest.raises(InputError, match="computed address"):
        run(text.replace("fence r,r", "nop"))
