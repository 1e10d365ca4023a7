import os
import platform
import re
import shutil

import pytest

from mmsat import InputError, UndecidedError, check, parse
from mmsat.kinds import WRITE
from mmsat.workloads import recorder
from mmsat.workloads.recorder import assemble, make_recipe, record
from mmsat.workloads.recorder.faults import FAULTS
from mmsat.workloads.recorder.recipe import ACCESSES, WORKLOADS
from mmsat.workloads.recorder.stress import recipes

pytest.importorskip("wasmtime")

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
RUNTIMES = ["wasmtime", pytest.param("node", marks=needs_node)]
VARIANTS = list(recipes(list(WORKLOADS), range(1), False, ops=2000))


@pytest.fixture
def one_core():
    """Threads inherit this, so they can never run at the same moment."""
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("can't pin threads here")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def assert_satisfies_its_model(recipe, runtime="wasmtime"):
    recording = record(recipe, runtime)
    trace = parse(recording.text)
    assert not recording.hung
    assert (trace.name, trace.thread_count) == (recipe.command, recipe.threads)
    assert recipe.ops <= len(trace) <= 2 * (recipe.ops + 280 * recipe.threads)
    assert check(trace, recipe.model).verdict == "consistent"
    return recording.text


@pytest.mark.parametrize("recipe", VARIANTS, ids=lambda recipe: recipe.variant)
def test_a_recording_satisfies_the_model_that_it_names(recipe):
    assert f"# It must satisfy {recipe.model}.\n" in assert_satisfies_its_model(recipe)


@pytest.mark.parametrize("workload", WORKLOADS)
def test_every_size_of_a_workload_runs(workload):
    for width in WORKLOADS[workload].widths:
        for seed in (0, 1):
            options = {"width": width, "seed": seed, "accesses": "atomic", "threads": 4}
            assert_satisfies_its_model(make_recipe(workload, ops=100, **options))


@needs_node
@pytest.mark.parametrize("workload", ["random", "lock", "peterson"])
def test_node_runs_the_same_programs(workload):
    assert_satisfies_its_model(make_recipe(workload, ops=20_000, accesses="atomic"), "node")


@pytest.mark.parametrize("workload", ["lock", "peterson", "store-buffering"])
def test_spinning_stays_bounded_on_one_core(workload, one_core):
    assert_satisfies_its_model(make_recipe(workload, ops=50_000, threads=6, accesses="atomic"))


def test_a_lock_waits_and_wakes_even_on_one_core(one_core):
    text = record(make_recipe("lock", ops=100)).text
    assert "wait lock 1 -> ok" in text
    assert "notify lock 1 -> 1" in text


def test_the_workloads_run_every_opcode_of_the_threads_proposal():
    programs = map(assemble, recipes(list(WORKLOADS), range(5, 13), False))
    names = {opcode.name for program in programs for opcode in program.opcodes}
    assert len({name for name in names if "atomic" in name}) == 67


def test_the_shortest_random_run_has_every_operator_at_every_width():
    text = record(make_recipe("random", ops=1, threads=1)).text
    assert len(set(re.findall(r": (\w+) \w+ .*->", text))) == 7 * 4


@pytest.mark.parametrize(
    ("accesses", "lines"),
    [
        ("plain", ["x0 := 1", "y0 == "]),
        ("atomic", ["x0 := 1", "sync", "y0 == "]),
        ("fence-after-stores", ["x0 := 1", "sync", "y0 == "]),
        ("exchange-for-stores", ["xchg64 x0 1 -> 0", "y0 == "]),
        ("fence-before-loads", ["x0 := 1", "sync", "y0 == "]),
        ("add-0-for-loads", ["x0 := 1", "add64 y0 0 -> "]),
    ],
)
def test_each_kind_of_access_is_logged_as_it_runs(accesses, lines):
    text = record(make_recipe("store-buffering", ops=4, accesses=accesses)).text
    assert re.search("".join(f"\n0: {line}" for line in lines) + "[01]\n", text)


@pytest.mark.parametrize(("workload", "width"), [("random", 64), ("and-or", 8), ("lock", 32)])
def test_no_location_is_given_a_value_twice(workload, width):
    trace = parse(record(make_recipe(workload, ops=5000, threads=4, width=width)).text)
    events = zip(trace.kind, trace.location, trace.stored, strict=True)
    writes = [(location, value) for kind, location, value in events if kind & WRITE]
    assert len(set(writes)) == len(writes) > 1000
    assert all(value for _, value in writes)


def test_a_seed_fixes_the_operands():
    first, again, other = (record(make_recipe("xor", threads=1, seed=s)).text for s in (1, 1, 2))
    assert first == again
    assert first.splitlines()[2:] != other.splitlines()[2:]


def test_the_axe_workload_writes_each_small_value_once():
    text = record(make_recipe("random-axe")).text
    values = [int(value) for value in re.findall(r":= (\d+)", text)]
    assert len(set(values)) == len(values) > 4000
    assert 0 < min(values) < max(values) <= 10_000


@pytest.mark.parametrize("cores", ["all", "one"])
@pytest.mark.parametrize("family", FAULTS)
def test_a_broken_family_is_caught_and_explained(family, cores, request):
    if cores == "one":
        request.getfixturevalue("one_core")
    recipe = make_recipe(FAULTS[family].workload, ops=400, broken=family, patience=0.5)
    result = check(parse(record(recipe).text), recipe.model)
    assert result.verdict == "inconsistent"
    assert result.proof
    assert len(result.core) <= 6


def test_a_dropped_fence_is_not_even_tso():
    text = record(make_recipe("store-buffering", ops=1, broken="fence")).text
    assert check(parse(text), "tso").verdict == "inconsistent"
    assert check(parse(re.sub(".*sync", "", text)), "tso").verdict == "consistent"


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_the_watchdog_ends_a_hung_run_and_its_waits_stay_blocked(runtime):
    recording = record(make_recipe("lock", ops=400, broken="notify", patience=0.2), runtime)
    assert recording.hung
    assert "-> blocked" in recording.text
    assert "timed-out" not in recording.text
    parse(recording.text)  # refuses any event after its thread's `blocked`


def sabotaged(monkeypatch, old, new):
    """Have the recorder run programs with one piece replaced, as a faulty runtime might."""

    def assemble_otherwise(recipe):
        program = assemble(recipe)
        assert old in program.text
        return program._replace(text=program.text.replace(old, new))

    monkeypatch.setattr(recorder, "assemble", assemble_otherwise)


def test_the_watchdog_ends_an_endless_spin(monkeypatch):
    head = "(func $must_wait (param $gave_way i64) (result i32)"
    sabotaged(monkeypatch, head, f"{head} (return (i32.const 1))")
    recording = record(make_recipe("peterson", accesses="atomic", patience=0.05))
    assert recording.hung
    assert len(parse(recording.text)) <= 8


def test_a_false_alarm_of_the_watchdog_leaves_a_consistent_trace(monkeypatch):
    sabotaged(monkeypatch, "(call $nap (i32.const 5000))", "(call $nap (i32.const 300000))")
    recording = record(make_recipe("lock", patience=0.05))
    assert recording.hung
    assert check(parse(recording.text)).verdict == "consistent"


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_trap_in_a_thread_is_reported(runtime, monkeypatch):
    sabotaged(monkeypatch, "(func $leave)", "(func $leave (unreachable))")
    with pytest.raises(UndecidedError, match=f"(?s){runtime} failed.*unreachable"):
        record(make_recipe("xor", patience=0.05), runtime)


def test_a_thread_that_does_not_start_is_reported(monkeypatch):
    sabotaged(monkeypatch, "(call $thread_spawn (local.get $thread))", "(i32.const -1)")
    with pytest.raises(UndecidedError, match="did not start all the threads"):
        record(make_recipe("xor"))


def test_only_atomic_accesses_are_stressed_off_x86(monkeypatch):
    def kinds(machine):
        monkeypatch.setattr(platform, "machine", lambda: machine)
        return {recipe.accesses for recipe in recipes(list(WORKLOADS), range(1), False)}

    assert kinds("AMD64") == set(ACCESSES)
    assert kinds("aarch64") == {"atomic"}


@pytest.mark.parametrize(
    ("workload", "options", "message"),
    [
        ("mutex", {}, "found the workload 'mutex', expected one of: random"),
        ("lock", {"width": 8}, "found width 8, expected one of: 64, 32"),
        ("xor", {"accesses": "plain"}, "expected one of: atomic"),
        ("xor", {"broken": "add"}, "is tried in add-sub"),
        ("xor", {"broken": "xor", "threads": 1}, "found threads 1, expected 2 to"),
        ("xor", {"ops": 10**9}, "found ops"),
        ("xor", {"seed": -1}, "found seed"),
        ("xor", {"patience": float("nan")}, "found patience"),
        ("peterson", {"threads": 3}, "an even number"),
        ("store-buffering", {"broken": "fence", "accesses": "plain"}, "needs the accesses"),
    ],
)
def test_an_impossible_recipe_is_refused(workload, options, message):
    with pytest.raises(InputError, match=message):
        make_recipe(workload, **options)


@pytest.mark.parametrize("runtime", ["v8", "wasi:", "wasi:no-such-runtime", "wasi:'open"])
def test_an_unknown_runtime_is_refused(runtime):
    with pytest.raises(InputError, match="runtime"):
        record(make_recipe("xor"), runtime)
