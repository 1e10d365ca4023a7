"""Dependencies on what is no read: relays, and store-conditionals."""

import random
import re
from collections import Counter
from itertools import count

import pytest
from strategies import random_cycle

from mmsat import InputError, check, parse
from mmsat.model.catalogue import load_model, parse_model
from mmsat.sorts import RELAYS

BACKENDS = ("lazy", "sat", "smt", "reference")
RELAYED = """
0: x := 1
0: fence
0: y := 1
1: [a] y == 1
1: [r] fence relay data=a
1: x == 0 addr=r
"""


def with_relays(text, rng):
    """Each dependency passes through up to two relays."""
    lines, labels = [], count()
    for line in text.splitlines():
        for kind, label in re.findall(r"(addr|data|ctrl)=(\w+)", line):
            last = label
            for _ in range(rng.randrange(3)):
                before, last = last, f"relay{next(labels)}"
                lines.append(f"{line.partition(':')[0]}: [{last}] fence relay data={before}")
            line = line.replace(f"{kind}={label}", f"{kind}={last}")
        lines.append(line)
    return "\n".join(lines)


def ring(rng):
    """Load buffering, with dependencies alone to forbid it."""
    middles = ["", "z# == 0 addr=a#", "z# := 1 data=a#\n#: [b#] z# == 1", "fence w,w", "fence r,r"]
    text = ""
    for thread in range(2):
        middle, word = rng.choice(middles), rng.choice(["", "addr=", "data=", "ctrl="])
        word += word and ("b#" if "b#" in middle else "a#")
        lines = [f"[a#] x{thread} == 1", middle, f"x{1 - thread} := 1 {word}"]
        text += "".join(f"#: {line}\n" for line in lines if line).replace("#", str(thread))
    return text


def test_relays_change_no_verdict():
    rng, rvwmo, seen = random.Random(1), load_model("rvwmo"), Counter()
    for _ in range(250):
        text = random_cycle(rng, rvwmo.architecture) if rng.random() < 0.3 else ring(rng)
        relayed = parse(with_relays(text, rng))
        for model in (rvwmo, "tso"):
            assert check(relayed, model).verdict is check(parse(text), model).verdict, text
        result = check(relayed, rvwmo)
        assert check(relayed, rvwmo, backend="sat").verdict is result.verdict, text
        seen[result.verdict.value, bool(relayed.sorts & RELAYS)] += 1
    assert seen["consistent", True] > 20
    assert seen["inconsistent", True] > 10


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_relay_passes_on_dependencies_and_orders_nothing(backend):
    assert check(parse(RELAYED), "rvwmo", backend=backend).verdict == "inconsistent"
    unused = parse(RELAYED.replace(" addr=r", ""))
    assert check(unused, "rvwmo", backend=backend).verdict == "consistent"


@pytest.mark.parametrize("title", ["RISCV", ""])
def test_a_model_that_would_lose_relayed_dependencies_does_not_apply(title):
    model = parse_model(f'{title} "test"\nacyclic addr | fencerel(F) | rf | fr', "test.cat")
    with pytest.raises(InputError, match="Relay"):
        check(parse(RELAYED), model)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("word", "verdict"), [("ctrl=s", "inconsistent"), ("", "consistent")])
def test_a_branch_on_a_store_conditional_orders_later_writes(backend, word, verdict):
    text = f"0: [l] x == 0\n0: [s] x := 1 rmw=l\n0: y := 1 {word}\n1: y == 1\n1: fence\n1: x == 0"
    result = check(parse(text), "rvwmo", backend=backend)
    assert result.verdict == verdict
    assert ("rule 11" in result.to_text()) == bool(word)
