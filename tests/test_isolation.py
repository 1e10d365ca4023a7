"""Histories of transactions that others recorded or judged, on the default backend."""

from collections import defaultdict

import pytest
from corpus import public

import mmsat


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
