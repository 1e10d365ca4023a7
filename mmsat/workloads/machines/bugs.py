"""The violations that `--bug` plants on a processor: litmus tests with a forbidden outcome."""

from mmsat.formats import parse
from mmsat.trace import Trace
from mmsat.workloads.machines.processors import Processor

# Each is forbidden by the model of every processor that has its words. A `|` sets threads apart.
BUGS = {
    "fence": "x := 1, fence, y == 0 | y := 1, fence, x == 0",
    "write fence": "x := 1, fence w,w, y := 1 | y == 1, fence, x == 0",
    "acquire": "x := 1, fence, y := 1 | y == 1 acquire, x == 0",
    "release": "x := 1, y := 1 release | y == 1, fence, x == 0",
    "seq_cst": "x := 1 seq_cst, y == 0 seq_cst | y := 1 seq_cst, x == 0 seq_cst",
    "address": "x := 1, fence, y := 1 | [a] y == 1, x == 0 addr=a",
    "data": "[a] x == 1, y := 1 data=a | y == 1, fence, x := 1",
    "control": "[a] x == 1, y := 1 ctrl=a | y == 1, fence, x := 1",
    "cumulativity": "x := 1 | x == 1, fence, y := 1 | y == 1, fence, x == 0",
    "atomicity": "{ x == 0; x := 1 } | { x == 0; x := 2 }",
    "coherence": "x := 1 | x == 1, x == 0",
}


def bugs_for(processor: Processor, threads: int) -> dict[str, Trace]:
    """Those that it can run."""
    tests = {name: _parse(test) for name, test in BUGS.items()}
    return {
        name: test
        for name, test in tests.items()
        if not test.sorts & ~processor.sorts
        and (processor.dependencies or not len(test.dependency))
        and test.thread_count <= threads
    }


def _parse(test: str) -> Trace:
    threads = enumerate(test.split(" | "))
    return parse("".join(f"{n}: {line}\n" for n, lines in threads for line in lines.split(", ")))
