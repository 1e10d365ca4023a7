"""Every backend trusts the cutting of sized accesses, so here a plain array of bytes judges it."""

import operator
from random import Random
from typing import NamedTuple

import pytest

import mmsat
from mmsat.formats import read_chunks, write

OPERATORS = {"add": operator.add, "xor": operator.xor, "xchg": lambda _, operand: operand}


class Step(NamedTuple):
    """What happens at once: bytes by their address. `expects` is empty for a read of `?`."""

    expects: dict
    writes: dict


def has_run(threads, memory, finals):
    """Whether the steps interleave. A byte that is not in `memory` may be anything at first."""
    for at, steps in enumerate(threads):
        if steps and _allows(memory, steps[0].expects):
            rest = [*threads[:at], steps[1:], *threads[at + 1 :]]
            if has_run(rest, memory | steps[0].expects | steps[0].writes, finals):
                return True
    return not any(threads) and _allows(memory, finals)


def _allows(memory, expected):
    return all(memory.get(address, byte) == byte for address, byte in expected.items())


def _bytes(address, size, value):
    return dict(enumerate((value % 256**size).to_bytes(size, "little"), address))


class Run:
    """Random accesses to 24 bytes, whose reads sometimes see an old byte."""

    def __init__(self, rng):
        self.rng, self.threads = rng, [[], []]
        self.lines = ["init ?"] * (unknown := rng.random() < 0.5)
        self.initial = {} if unknown else dict.fromkeys(range(24), 0)
        self.states = [{address: rng.choice([0, 255]) * unknown for address in range(24)}]
        if rng.random() < 0.5:
            address, size = self.place()
            value = self.fresh(size)
            self.lines.append(f"init M{8 * size}[{address}] := {value}")
            self.initial |= _bytes(address, size, value)
            self.states[0] |= self.initial
        for _ in range(rng.randint(2, 5)):
            self.access(rng.randrange(2), *self.place())
        address, size = self.place()
        value = self.seen(address, size)
        self.lines.append(f"final M{8 * size}[{address}] == {value}")
        self.finals = _bytes(address, size, value)

    def place(self):
        size = self.rng.choice([1, 2, 2, 4, 4, 8, 16])
        address = self.rng.randrange(9)
        return address if size < 8 and self.rng.random() < 0.2 else address - address % size, size

    def fresh(self, size):
        return self.spelled([self.rng.choice([0, 1, 255]) for _ in range(size)])

    def seen(self, address, size):
        old, split = self.rng.choice(self.states[-2:]), self.rng.choice([0, 0, size // 2, size])
        states = [old] * split + [self.states[-1]] * (size - split)
        return self.spelled([state[at] for at, state in enumerate(states, address)])

    def spelled(self, octets):
        return int.from_bytes(octets, "little", signed=self.rng.random() < 0.5)

    def access(self, thread, address, size):
        form = self.rng.choice(["==", "==", ":=", ":=", "?", "{}", "{?}", "operator", "cmpxchg"])
        place, old, new = f"M{8 * size}[{address}]", self.seen(address, size), self.fresh(size)
        text, is_whole = f"{{ {place} == {old}; {place} := {new} }}", address % size == 0
        match form:
            case "==":
                text, new = f"{place} == {old}", None
            case ":=":
                text, old = f"{place} := {new}", None
            case "?":
                text, old, new = f"{place} == ?", None, None
            case "{?}":
                text, old = f"{{ {place} == ?; {place} := {new} }}", None
            case "operator" if size < 16:
                name = self.rng.choice([*OPERATORS])
                text, is_whole = f"{name}{8 * size} M[{address}] {new} -> {old}", True
                new = OPERATORS[name](old, new)
            case "cmpxchg" if size < 16:
                expected = self.seen(address, size)
                text = f"cmpxchg {place} {expected} {new} -> {old}"
                new = None if (expected - old) % 256**size else new
        self.lines.append(f"{thread}: {text}")
        step = Step(*({} if each is None else _bytes(address, size, each) for each in (old, new)))
        self.states.append(self.states[-1] | step.writes)
        self.threads[thread] += (
            [step]
            if is_whole
            else [
                Step(*({at: each[at]} if each else {} for each in step))
                for at in range(address, address + size)
            ]
        )


@pytest.mark.parametrize("format", ["trace", "jsonl"])
def test_sized_accesses_get_the_verdict_of_an_array_of_bytes(format):
    rng, verdicts = Random(format), []
    for _ in range(400):
        run = Run(rng)
        trace = mmsat.parse(text := "\n".join(run.lines))
        [again] = read_chunks(["".join(write([trace], format)).encode()], "f", format)
        verdict = "consistent" if has_run(run.threads, run.initial, run.finals) else "inconsistent"
        assert [mmsat.check(each, "sc").verdict for each in (trace, again)] == [verdict] * 2, text
        verdicts.append(verdict)
    assert 50 < verdicts.count("consistent") < 350
