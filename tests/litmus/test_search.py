from itertools import product
from random import Random

import pytest
from litmus_tests import assembly

import mmsat
from mmsat import UndecidedError, litmus
from mmsat.litmus.search import axioms

FENCE = "fence rw,rw"


def program(*threads, ending=""):
    pointers = " ".join(f"{thread}:a0=x; {thread}:a1=y;" for thread in range(len(threads)))
    return assembly("RISCV", pointers, *threads, ending=ending)


def random_program(random):
    """As threads of instructions, and as trace lines with a gap for each value that is read."""
    threads, lines, registers = [], [], []
    for thread in range(random.choice([2, 2, 3])):
        code = []
        for step in range(random.choice([1, 2, 2, 3])):
            place, value = random.randrange(2), random.choice([1, 2])
            name, into = "xy"[place], f"s{step + 2}"
            instruction, line = random.choice(
                [
                    *[(f"lw {into},(a{place})", f"{name} == {{}}")] * 3,
                    *[(f"li t0,{value}; sw t0,(a{place})", f"{name} := {value}")] * 4,
                    (
                        f"li t0,{value}; amoswap.w {into},t0,(a{place})",
                        f"{{{{ {name} == {{}}; {name} := {value} }}}}",
                    ),
                    (FENCE, "fence"),
                ]
            )
            code.append(instruction)
            lines.append(f"{thread}: {line}")
            registers += [f"{thread}:{into}"] * (into in instruction)
        threads.append(";".join(code))
    return threads, "\n".join([*lines, "final x == {}"]), [*registers, "x"]


@pytest.mark.parametrize("patience", [None, -1])
@pytest.mark.parametrize(
    "model", ["sc", "tso", "pram", "causal", "rvwmo", "armv8", "power", "rc11"]
)
def test_the_states_are_those_that_trying_every_value_finds(model, patience, monkeypatch):
    if patience is not None:
        monkeypatch.setattr(axioms, "PATIENCE", patience)
    random, compared = Random(f"{model} {patience}"), 0
    while compared < 12:
        threads, gapped, places = random_program(random)
        if len(places) > 4:
            continue
        shown = sorted(random.sample(range(len(places)), random.randint(1, len(places))))
        ending = f"locations [{';'.join(places[n] for n in shown)}]"
        answer = litmus.run(litmus.parse(program(*threads, ending=ending)), model)
        expected = {
            tuple(values[n] for n in shown)
            for values in product(range(3), repeat=len(places))
            if mmsat.check(mmsat.parse(gapped.format(*values)), model, backend="reference")
        }
        assert {tuple(state.values()) for state in answer.states} == expected, gapped
        compared += 1


@pytest.mark.parametrize("model", ["rvwmo", "tso"])
def test_executions_are_not_listed(model):
    threads = [f"li t0,{n + 1};" + "sw t0,(a0); lw t1,(a0);" * 3 for n in range(8)]
    answer = litmus.run(litmus.parse(program(*threads, ending="exists x=0")), model)
    assert answer.states == [{"[x]": n + 1} for n in range(8)]


@pytest.mark.parametrize("model", ["rvwmo", "tso"])
def test_writes_of_one_value_are_one_choice(model):
    ending = f"locations [{';'.join(f'{n}:t1' for n in range(8))}]"
    text = program(*["li t0,1; sw t0,(a0); lw t1,(a0)"] * 8, ending=ending)
    assert len(litmus.run(litmus.parse(text), model, timeout=10).states) == 1


def test_a_choice_that_no_order_of_writes_fits_is_dropped_at_once():
    threads = [
        ";".join(f"li t0,{5 * n + k + 1}; sw t0,(a0); lw s{k + 2},(a0)" for k in range(4))
        for n in range(2)
    ]
    ending = f"locations [x;{';'.join(f'{n}:s{k + 2}' for n in range(2) for k in range(4))}]"
    text = program(*threads, ending=ending)
    assert litmus.run(litmus.parse(text)).states == litmus.run(litmus.parse(text), "sc").states


def test_no_value_comes_out_of_thin_air():
    threads = "lw t0,(a0); sw t0,(a1)", "lw t0,(a1); sw t0,(a0)"
    text = program(*threads, ending="exists 0:t0=42")
    assert litmus.run(litmus.parse(text), "cache").states == [{"0:x5": 0}]


def test_time_runs_out():
    threads = [f"li t0,{n};" + "amoadd.w t1,t0,(a0);" * 4 for n in range(8)]
    test = litmus.parse(program(*threads, ending="exists x=0"))
    with pytest.raises(UndecidedError, match="timed out"):
        litmus.run(test, timeout=0.05)
