"""Small files like the ones that people have, each with the result that its author means."""

import pytest
from commands import command
from corpus import ROOT

REPORTS = ROOT / "tests" / "data" / "reports"


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("key-field-false-alarm.edn", 0, "consistent under linearizable"),
        ("stale-read-default-model.edn", 1, "inconsistent under linearizable"),
        ("starts-at-zero.edn", 2, "--initial 0"),
        ("starts-at-zero.edn --initial 0", 0, "consistent"),
        ("starts-at-zero-hides-bug.edn -m causal --initial 0 --json", 1, '"core": [3, 5, 7, 9]'),
        ("read-drops-key.edn", 2, ":2:42: found 'nil', expected it with the key of line 1"),
        ("read-of-failed-write.edn", 1, "the write of that failed: the :fail on line 2."),
        ("read-of-failed-write.edn --json", 1, '"read": 3, "failed": 2'),
        ("completions-only.edn -m causal", 1, "inconsistent"),
        ("completions-only.edn -m linearizable", 2, "needs stamps"),
        ("string-values.edn", 0, "consistent"),
        ("flat-keyed-cas.edn", 0, "consistent"),
        ("history-array.json", 0, "consistent under linearizable"),
        ("primed-keyword.edn", 0, "consistent"),
        ("mutex.edn", 1, "1: { lock == free; lock := held }"),
        ("stamped-lines.log", 0, "consistent under linearizable"),
        ("wrapped-test-map.log", 0, "consistent"),
        ("simulator-noise.tracegen", 0, "consistent under sc"),
        ("wait32.trace", 0, "consistent"),
        ("textbook.trace -m pram", 0, "consistent"),
        ("textbook.trace -m causal", 1, "line 2.2  P2: W(v)b"),
        ("map-value-message.edn", 2, "found '{0 25, 1 40, 2 35}'"),
        ("comments-dropped.trace", 1, "0: [flag_store] y := 0xdeadbeefdeadbeef # p.c:32"),
        ("one-op-txn.edn -m causal", 0, "consistent"),
        ("one-op-txn.edn -m cache", 1, "inconsistent"),
    ],
)
def test_a_file_is_read_as_it_was_meant(words, status, said):
    file, *options = words.split()
    ending = command("check", REPORTS / file, *options)
    assert ending.status == status
    assert said in ending.out + ending.err
