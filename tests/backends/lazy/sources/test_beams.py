"""A beam that has been cut proves nothing, but must still find its way. Steps are counted."""

import gzip
import random
import subprocess
import sys

import corpus
import pytest
from problems import finish, judge, problem_of
from strategies import FEATURES, random_queues, random_trace

from mmsat import check, load_model, parse
from mmsat.backends.lazy.sources import beam
from mmsat.backends.lazy.sources.beam.frontier import Frontier
from mmsat.backends.lazy.sources.beam.machine import Machine
from mmsat.backends.lazy.sources.beam.search import program_of
from mmsat.backends.lazy.sources.codes import Heuristic
from mmsat.budget import Budget
from mmsat.evidence import Witness
from mmsat.kinds import NONE
from mmsat.model.syntax import View

SC = load_model("sc")


def test_holding_moves_back_loses_no_order():
    rng, tried = random.Random(0), 0
    for turn in range(6000):
        shape = {"events": 14, "threads": 4}
        text = random_trace(rng, FEATURES - {"stamps"}, **shape) if turn % 4 else random_queues(rng)
        problem = problem_of(parse(text), SC)
        if not problem or check(problem.trace, SC).verdict != "consistent":
            continue
        program = program_of(problem, View(SC.families[0], NONE), problem.known)
        frontier = Frontier(Machine(program), Heuristic(), Budget())
        if frontier.found == NONE:
            frontier.restore(frontier.save()._replace(whole=False))
        while frontier.count and frontier.found == NONE:
            frontier.advance(5000, 0, 0)
        assert frontier.found != NONE, text
        tried += 1
    assert tried >= 1000


def jittered(lines, places):
    rng, latest, times = random.Random(0), {}, []
    for index, line in enumerate(lines):
        thread = line.partition(":")[0]
        latest[thread] = max(latest.get(thread, 0), index + places * rng.random())
        times.append(latest[thread])
    return [lines[index] for index in sorted(range(len(lines)), key=times.__getitem__)]


@pytest.mark.parametrize("seed", [1, 3, 7])
def test_a_stack_whose_values_collapse_is_ordered_from_a_rough_log(seed):
    command = [
        "-m",
        "benchmarks.programs",
        "stack",
        "--ops=9000",
        f"--seed={seed}",
        "--interleaved",
    ]
    log = subprocess.check_output([sys.executable, *command], cwd=corpus.ROOT, text=True)
    problem = problem_of(parse("\n".join(jittered(log.splitlines(), 30))), SC)
    assert judge(problem, finish(beam.close_to_the_log(problem), 2000)) is Witness


@pytest.mark.parametrize("threads", ["2031", "0213"])
def test_a_recorded_stack_is_ordered_however_its_threads_are_listed(threads):
    recorded = corpus.public("recorded/x86-stack-13k.trace.gz")
    lines = gzip.decompress(recorded.read_bytes()).decode().splitlines()
    lines.sort(key=lambda line: threads.find(line[:1]))
    problem = problem_of(parse("\n".join(lines)), SC)
    assert judge(problem, finish(beam.by_demand(problem), 5000)) is Witness
