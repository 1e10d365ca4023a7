"""Recorded and random histories of transactions, on the default backend."""

from collections import defaultdict
from random import Random

import pytest
from corpus import LEVELS, public
from histories import LISTS, REGISTERS, allowed_levels, as_edn, as_text, random_history

import mmsat
from mmsat.formats import read_chunks


@pytest.mark.parametrize("folder", ["isolation", "postgres"])
def test_every_known_verdict_is_reached_and_checked(folder):
    known = defaultdict(dict)
    for line in (public(folder) / "verdicts.txt").read_text().splitlines():
        name, level, verdict = line.split()
        known[name][level] = (verdict, True)
    assert known
    for name, verdicts in known.items():
        [trace] = mmsat.read(public(folder) / name, "plume" if name.endswith(".txt") else None)
        results = {level: mmsat.check(trace, level, timeout=60) for level in verdicts}
        found = {level: (result.verdict, result.checked) for level, result in results.items()}
        assert found == verdicts, name


@pytest.mark.parametrize(
    ("keys", "format"),
    [(LISTS, "edn"), (LISTS[:1], "edn"), ((LISTS[0], REGISTERS[0]), "edn"), (REGISTERS, "trace")],
)
def test_random_histories_get_the_levels_of_their_definition(keys, format):
    """Every backend and the verifier trust the readers and the reduction. This does not."""
    rng, seen = Random(0), set()
    for _ in range(200):
        history = random_history(rng, keys)
        if not any(each.steps and each.outcome == "ok" for each in history):
            continue
        text = as_edn(history) if format == "edn" else as_text(history)
        [trace] = read_chunks([text.encode()], "history", format)
        allowed = allowed_levels(history)
        for level in LEVELS:
            expected = "consistent" if level in allowed else "inconsistent"
            assert mmsat.check(trace, level).verdict == expected, f"{level}\n{text}"
        seen.add(len(allowed))
    assert seen > {0, 1, 3, len(LEVELS)}
