import re

import pytest
from corpus import public
from litmus_tests import suite

from mmsat import litmus
from mmsat.formats.files import chunks
from mmsat.litmus.logs import read_log
from mmsat.litmus.observed import forbidden

# docs/litmus.md says why herd7 is wrong on these. Each has its count of states and its observation.
HERD_IS_WRONG = {
    "MP+si+fence.rw.rw": (3, "Never"),
    "WRR+2W+sis": (12, "Never"),
    "LB+mixed1": (4, "Sometimes"),
}


def without_counts(block):
    return re.sub(r"(?m)^Positive.*\n|(?<=[a-z]) \d+ \d+$", "", block.strip())


@pytest.mark.parametrize(
    ("name", "step"),
    [("riscv", 5), ("riscv-mixed", 1), ("aarch64", 3), ("ppc", 4), ("x86", 5), ("c", 1)],
)
def test_the_block_is_that_of_herd7(name, step):
    for row in suite(name)[::step]:
        answer = litmus.run(litmus.parse(row["litmus"]))
        assert answer.model.name == row["model"]
        if row["name"] in HERD_IS_WRONG:
            assert (len(answer.states), answer.observation) == HERD_IS_WRONG[row["name"]]
        else:
            assert without_counts(answer.to_text()) == without_counts(row["herd7"])


@pytest.mark.parametrize("name", ["riscv", "aarch64", "ppc", "x86", "c"])
def test_each_answer_has_a_checked_witness_or_refutation(name):
    rows = suite(name)
    for row in rows[:: len(rows) // 20]:
        reason = litmus.run(litmus.parse(row["litmus"])).reasons[0]
        assert reason.results or "whatever the model" in reason.remark
        assert all(result.checked and bool(result) == reason.allowed for result in reason.results)


def test_a_real_chip_shows_no_forbidden_state():
    log = read_log(chunks(public("litmus/u540.log.gz")), "u540.log")
    del log["PPOCA"]  # of another test than the suite's: it has another hash
    rows = [row for row in suite("riscv")[1::5] if row["name"] in log]
    assert len(rows) > 300
    for row in rows:
        assert forbidden(litmus.run(litmus.parse(row["litmus"])), log[row["name"]]) == []
