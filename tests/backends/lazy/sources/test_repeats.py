"""The methods together, on the kinds of trace that they are for."""

import random
import re

import corpus
import pytest

import mmsat
from mmsat.backends import find_backend
from mmsat.budget import Budget, Stalled
from mmsat.decide import decide
from mmsat.model.catalogue import load_model
from mmsat.workloads import programs
from mmsat.workloads.machines import Shape, simulate


def verdict(text, model="sc", timeout=60):
    return mmsat.check(mmsat.parse(text), model, timeout=timeout).verdict


def suspected_lines(text):
    trace = mmsat.parse(text)
    conflict = find_backend("lazy")(trace, load_model("sc"), Budget(60))
    return {trace.line[event] for event in conflict.suspects()}


@pytest.mark.parametrize("model", ["sc", "tso"])
@pytest.mark.parametrize("program", ["lock", "peterson", "xor", "counter"])
def test_a_program_is_consistent(program, model):
    assert verdict(programs.simulate(program, Shape(ops=20_000)), model) == "consistent"


@pytest.mark.parametrize("program", ["lock", "peterson", "xor", "counter"])
def test_its_planted_bug_is_not(program):
    assert verdict(programs.simulate(program, Shape(ops=20_000, bug=True))) == "inconsistent"


def test_a_counter_that_wraps_within_one_burst_is_consistent():
    assert verdict(programs.simulate("counter", Shape(ops=50_000, burst=3000))) == "consistent"


@pytest.mark.parametrize("model", corpus.MODELS)
def test_few_values_from_a_models_own_machine_are_consistent(model):
    assert verdict(simulate(model, Shape(ops=40, values=4)), model) == "consistent"


@pytest.mark.parametrize("model", corpus.MODELS)
def test_few_values_from_a_sequential_machine_suit_every_model(model):
    assert verdict(simulate("sc", Shape(ops=600, values=4)), model) == "consistent"


@pytest.mark.parametrize("model", ["tso", "causal", "ra"])
def test_rare_repeats_on_many_threads_are_consistent(model):
    shape = Shape(ops=20_000, threads=16, locations=16, values=50_000)
    assert verdict(simulate(model, shape), model) == "consistent"


def test_a_long_history_with_uncertain_writes_is_linearizable():
    shape = Shape(ops=5000, threads=5, locations=1, values=5, rmws=0.3, uncertain=0.01)
    assert verdict(simulate("linearizable", shape), "linearizable") == "consistent"


def test_jepsen_histories_get_their_verdicts():
    folder = corpus.public("jepsen")
    for name, expected in map(str.split, (folder / "linearizable.txt").read_text().splitlines()):
        (trace,) = mmsat.read(folder / name)
        assert mmsat.check(trace, "linearizable").verdict == expected, name


def test_a_long_queue_is_put_in_the_order_that_it_wakes():
    waiters = random.Random(0).sample(range(1, 25), 24)
    lines = ["0: x := 1"] + [f"0: y := {1000 + number}" for number in range(200)]
    for turn in range(len(waiters)):
        lines += ["0: notify x 1 -> 1", f"0: z == {turn + 1}"]
    for turn, waiter in sorted(enumerate(waiters), key=lambda pair: pair[1]):
        lines += [f"{waiter}: wait x 0 -> ok", f"{waiter}: z := {turn + 1}"]
    assert verdict("\n".join(lines)) == "consistent"


def test_a_failed_count_suspects_the_value_that_ran_out():
    lines = [f"0: add8 x 1 -> {value % 256}" for value in range(600)]
    lines.append("1: xchg8 x 200 -> 100")
    assert suspected_lines("\n".join(lines)) == {100, 101, 356, 357, 601}


def test_a_broken_lock_suspects_where_both_threads_were_inside():
    def section(thread, count):
        steps = ("cmpxchg l 0 1 -> 0", f"c == {count}", f"c := {count + 1}", "l := 0")
        return [f"{thread}: {step}" for step in steps]

    lines = [line for count in range(500) for line in section(count % 2, count)]
    # Thread 0 sees the write that thread 1 makes, although it has not yet let go of the lock.
    lines.insert(1003, "0: c == 252")
    suspects = suspected_lines("\n".join(lines))
    assert {1001, 1004, 1006} <= suspects <= set(range(990, 1010))


def test_a_trace_out_of_reach_is_unknown_when_time_is_up():
    text = simulate("sc", Shape(ops=200_000, threads=32, values=32))
    assert verdict(text, timeout=0.2) == "unknown"


def test_every_run_gives_the_same_witness():
    trace = mmsat.parse(simulate("pram", Shape(ops=400, values=4)))
    answers = [find_backend("lazy")(trace, load_model("pram"), Budget(60)) for _ in range(3)]
    assert len({tuple(answer.sources) for answer in answers}) == 1


@pytest.mark.parametrize(("model", "values"), [("pso", 4), ("causal", 16), ("pram", 16)])
def test_a_thousand_events_that_no_strict_view_allows_are_consistent(model, values):
    shape = Shape(ops=1000, locations=16, values=values, seed=1)
    assert verdict(simulate(model, shape), model) == "consistent"


@pytest.mark.parametrize("views", ["", "for each thread t "])
@pytest.mark.parametrize("padding", [0, 40])
def test_an_older_write_never_stands_in_for_the_one_that_a_read_answers_to(views, padding):
    # Without `x := 2`, thread 0's read would have to follow its first write, which began too late.
    model = mmsat.parse_model(f"{views}serialize all respecting rt forwarding")
    own = ["0: x := 1 @ 100:101", "0: x := 2", "0: x == 3 @ 3:4"]
    for seed in range(10):
        rng = random.Random(seed)
        others = ["1: x := 3", "2: x == 1 @ 1:2", "3: x := 1", "3: y == 1", "3: y == 1"]
        others += [f"{rng.randrange(4)}: y := 1" for _ in range(6)]
        others += [f"{rng.randrange(4)}: z := {value + 1}" for value in range(padding)]
        rng.shuffle(others)
        lines = [*others[:5], *own, *others[5:]]
        assert mmsat.check(mmsat.parse("\n".join(lines)), model).verdict == "consistent"


def test_a_stalled_search_says_how_far_it_got_where_and_what_would_help():
    trace = mmsat.parse(simulate("sc", Shape(ops=4000, threads=16, values=8)))
    budget, notes = Budget(), []

    def note(done):
        if isinstance(done, Stalled):
            notes.append(done.note)
            budget.seconds, budget.deadline = 1, 0

    budget.progress = note
    reason = decide(trace, load_model("sc"), find_backend("lazy"), budget).reason
    stall = r"the search ordered \d+% of the events, and stalled at lines? [\d, ]+\. It would help"
    assert re.match(stall, notes[0])
    assert re.match(f"timed out after 1 s; {stall}", reason)


def test_unknown_memory_costs_no_case_for_each_location_or_final_value():
    forms = ("0: x{} == 5", "1: x{} := 5", "0: x{} == 7", "1: x{} := 7", "final x{} == 7")
    text = "init ?\n" + "\n".join(form.format(n) for n in range(40) for form in forms)
    assert mmsat.check(mmsat.parse(text), timeout=20).verdict == "consistent"
    text += "\n2: a := 1\n2: a := 2\n3: a == 2\n3: a == 1\n3: a == 2\n3: a == 1"
    result = mmsat.check(mmsat.parse(text), timeout=20)
    assert (result.verdict, result.checked) == ("inconsistent", True)
