"""Writes small litmus tests, and reads the public ones."""

import gzip
import json
from functools import cache
from itertools import zip_longest

from corpus import EXAMPLES, ROOT, public

SAMPLES = ROOT / "tests" / "data" / "formats"
MESSAGE_PASSING = EXAMPLES / "message-passing.litmus"


def assembly(architecture, initial, *threads, ending=""):
    """Each thread is its instructions, with `;` between them."""
    columns = [[f"P{n}", *code.split(";")] for n, code in enumerate(threads)]
    rows = "".join(f"{' | '.join(row)} ;\n" for row in zip_longest(*columns, fillvalue=""))
    return f"{architecture} test\n{{ {initial} }}\n{rows}{ending}\n"


def functions(*bodies, ending=""):
    parameters = "atomic_int *x, atomic_int *y, int *e"
    threads = "".join(f"P{n}({parameters}) {{\n{body}\n}}\n" for n, body in enumerate(bodies))
    return f"C test\n{{ }}\n{threads}{ending}\n"


@cache
def suite(name):
    with gzip.open(public(f"litmus/{name}.jsonl.gz"), "rt") as lines:
        return [json.loads(line) for line in lines]
