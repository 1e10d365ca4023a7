import re

import pytest
from corpus import ROOT

from mmsat.checking import check
from mmsat.formats import FORMATS, read_chunks

PAGES = "".join(
    (ROOT / "docs" / page).read_text("utf-8")
    for page in ("traces.md", "formats.md", "riscv.md", "transactions.md")
)


def examples(language):
    found = re.findall(rf"(?s)```{language}\n(.*?)```", PAGES)
    assert found
    return found


@pytest.mark.parametrize("format", FORMATS)
def test_the_manuals_files_are_read_and_allowed(format):
    for example in examples(format):
        [trace] = read_chunks([example.encode()], "example", format)
        model = "serializable" if trace.transactional else "tso"
        assert check(trace, model).verdict == "consistent"


def test_the_manuals_programs_run():
    for example in examples("python"):
        exec(example, {})
