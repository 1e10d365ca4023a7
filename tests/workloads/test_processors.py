import hashlib
import re
from dataclasses import replace

import pytest

from mmsat import InputError, check, parse
from mmsat.formats.writer import to_text
from mmsat.kinds import Dependency
from mmsat.model.catalogue import load_model, parse_model
from mmsat.workloads.machines import PROCESSORS, Shape, simulate
from mmsat.workloads.machines.bugs import BUGS, bugs_for
from mmsat.workloads.machines.processors import BETWEEN_SIZES, Rule

SHAPES = [
    {},
    {"threads": 1},
    {"threads": 2, "locations": 2, "rmws": 0.5, "window": 16},
    {"threads": 6, "locations": 2, "window": 1, "fences": 0.3, "interleaved": True},
    {"skew": 10, "burst": 4, "writes": 0.8, "stamps": True},
    {"ops": 24, "threads": 3, "locations": 2, "values": 2},
]

# The same orderings, if a write reached all threads at once.
ONE_ORDER = {
    "power": """PPC
        let fences = fencerel(SYNC) | [R]; fencerel(LWSYNC) | [W]; fencerel(LWSYNC | EIEIO); [W]
        acyclic addr | data | ctrl; [W] | [M]; fences; [M] | rfe | co | fr""",
    "rc11": """C
        acyclic [R & (ACQ | ACQ_REL | SC)]; po | po; [W & (REL | ACQ_REL | SC)] | rfe | co | fr""",
}

# For each rule, a seed at which a busy machine that ignores it is caught.
FAULTS = {
    "overwrite": 0,
    "reread": 1,
    "own-atomic": 129,
    "fence": 1,
    "acquire": 2,
    "release": 6,
    "rcsc": 145,
    "pair": 0,
    "address": 9,
    "data": 223,
    "control": 36,
    "forwarding": 954,
    "after-address": 476,
    "refetch": 1071,
    "sequence": 3,
    "reservations": 0,
    "thin-air": 12,
    "seq-cst": 80,
    "tearing": 0,
    "partial-forwarding": 0,
    "atomicity": 0,
    "cumulativity": 24,
}


def allows(model, text):
    return check(parse(text), model, backend="sat").verdict == "consistent"


def refuses(model, text):
    return check(parse(text), model, backend="sat").verdict == "inconsistent"


def busy(machine, **shape):
    """A short run, crowded with all that the machine has."""
    marks, deps = (0 if machine == "power" else 0.4), (0 if machine == "rc11" else 0.4)
    crowded = {"ops": 80, "threads": 3, "locations": 3, "window": 16, "fences": 0.15, "rmws": 0.15}
    return Shape(**crowded | {"marks": marks, "deps": deps} | shape)


@pytest.mark.parametrize("machine", PROCESSORS)
def test_a_processors_model_allows_its_runs(machine):
    shapes = [*(Shape(**{"ops": 80} | shape) for shape in SHAPES), *[busy(machine)] * 4]
    for seed, shape in enumerate(shapes * 4):
        assert allows(load_model(machine), simulate(machine, replace(shape, seed=seed))), seed


@pytest.mark.parametrize("machine", ["sc", "tso", "pso", "wmo", "rvwmo", "armv8"])
def test_a_model_allows_its_machines_sized_runs_but_no_planted_bug(machine):
    plain = Shape(ops=60, threads=3, locations=2, rmws=0.1, fences=0.05)
    for seed in range(6):
        shape = busy(machine) if machine in PROCESSORS else plain
        shape = replace(shape, sizes=True, seed=seed, values=seed % 2 * 3)
        run = simulate(machine, shape)
        assert set(re.findall(r"M(\d*)\[", run)) == {"8", "16", "32", "64"}
        assert allows(machine, run), seed
        assert refuses(machine, simulate(machine, replace(shape, bug=True))), seed


@pytest.mark.parametrize("machine", PROCESSORS)
def test_a_run_has_all_that_the_processor_knows_and_is_weak(machine):
    processor, trace = PROCESSORS[machine], parse(simulate(machine, Shape(ops=50_000)))
    assert trace.sorts == processor.sorts
    assert set(trace.dependency) == (set(Dependency) if processor.dependencies else set())
    assert check(trace, "tso").verdict == "inconsistent"


@pytest.mark.parametrize("machine", ["rvwmo", "armv8", "power"])
def test_a_store_conditional_fails_only_if_another_thread_writes(machine):
    def lone(threads):
        return simulate(machine, Shape(threads=threads, rmws=0.5)).count("reserved")

    assert lone(1) <= 1 < 10 < lone(4)


@pytest.mark.parametrize("machine", ONE_ORDER)
def test_some_runs_have_no_single_order(machine):
    one_order = parse_model(f"{ONE_ORDER[machine]} acyclic po-loc | rf | co | fr")
    assert check(parse(simulate(machine, Shape(ops=50_000))), one_order).verdict == "inconsistent"
    runs = (simulate(machine, busy(machine, threads=4, window=4, seed=seed)) for seed in range(300))
    run = next(run for run in runs if check(parse(run), one_order).verdict == "inconsistent")
    assert allows(load_model(machine), run)


@pytest.mark.parametrize("machine", PROCESSORS)
def test_consecutive_seeds_plant_each_bug_and_nothing_else_is_wrong(machine):
    model, tests = load_model(machine), bugs_for(PROCESSORS[machine], 3)
    assert len(tests) >= 7
    for seed, (name, test) in enumerate(tests.items()):
        for ops in (1, 60):
            run = simulate(machine, busy(machine, ops=ops, seed=seed, bug=True))
            assert len(run.splitlines()) == ops + len(test)
            assert refuses(model, run), name
            assert allows(model, re.sub(r".*M\[[34]\].*\n", "", run)), name


@pytest.mark.parametrize(
    ("name", "machine", "word"),
    [
        ("fence", "power", "0: sync\n"),
        ("write fence", "power", "0: fence w,w\n"),
        ("acquire", "rc11", " acquire"),
        ("release", "armv8", " release"),
        ("seq_cst", "rc11", " seq_cst"),
        ("address", "rvwmo", " addr=e3"),
        ("data", "armv8", " data=e0"),
        ("control", "rvwmo", " ctrl=e0"),
    ],
)
def test_a_bug_is_allowed_without_the_word_that_it_ignores(name, machine, word):
    test = to_text(bugs_for(PROCESSORS[machine], 2)[name])
    assert refuses(load_model(machine), test)
    assert allows(load_model(machine), test.replace(word, "", 1))


def test_every_bug_fits_some_processor_and_its_threads():
    assert {name for each in PROCESSORS.values() for name in bugs_for(each, 3)} == set(BUGS)
    for seed in range(len(BUGS)):
        assert parse(simulate("power", Shape(threads=2, seed=seed, bug=True))).thread_count == 2


@pytest.mark.parametrize("rule", Rule, ids=str)
def test_a_machine_that_ignores_a_rule_is_caught(rule):
    machine = next(name for name, processor in PROCESSORS.items() if rule in processor.rules)
    shape = busy(machine, seed=FAULTS[str(rule)], sizes=rule in BETWEEN_SIZES)
    assert allows(load_model(machine), simulate(machine, shape))
    assert refuses(load_model(machine), simulate(machine, replace(shape, fault=str(rule))))


RVWMO_NAMES = {str(rule): f"rule {number}," for number, rule in enumerate([*Rule][:13], 1)}


@pytest.mark.parametrize(("fault", "name"), [*RVWMO_NAMES.items(), ("atomicity", "'atomicity'")])
def test_rvwmo_names_the_rule_that_a_machine_ignores(fault, name):
    shape = Shape(ops=20_000, locations=3, window=16, marks=0.3, deps=0.4, rmws=0.15)
    assert name in check(parse(simulate("rvwmo", replace(shape, fault=fault))), "rvwmo").to_text()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("fault", "name"),
    [("tearing", "single-copy atomicity"), ("partial-forwarding", "the load value rule")],
)
def test_a_fault_between_sizes_is_told_by_its_rule_and_its_bytes(fault, name, seed):
    shape = Shape(ops=3000, locations=3, window=16, sizes=True, fault=fault, seed=seed)
    text = check(parse(simulate("rvwmo", shape)), "rvwmo").to_text()
    assert re.search(rf"By {name}, line \d+ .*M8\[", text)


@pytest.mark.parametrize("machine", PROCESSORS)
def test_a_run_is_coherent_unless_it_is_misread(machine):
    for misread, verdict in [(False, "consistent"), (True, "inconsistent")]:
        run = simulate(machine, Shape(ops=20_000, threads=8, rmws=0.2, misread=misread))
        assert check(parse(run), "cache").verdict == verdict


def test_labels_follow_the_lines_and_interleaving_only_moves_them():
    grouped, mixed = (simulate("armv8", Shape(interleaved=mix)) for mix in (False, True))
    for text in (grouped, mixed):
        labels = [int(label) for label in re.findall(r"\[r(\d+)\]", text)]
        assert labels == list(range(1, len(labels) + 1))
    unlabelled = [re.sub(r"r\d+", "r", text).splitlines() for text in (grouped, mixed)]
    assert unlabelled[0] == sorted(unlabelled[1], key=lambda line: line[0]) != unlabelled[1]


def test_shares_of_zero_leave_plain_accesses():
    run = simulate("rvwmo", Shape(fences=0, rmws=0, marks=0, deps=0))
    assert re.fullmatch(r"(\d: M\[\d\] [:=]= \d+\n){1000}", run)


def test_a_seed_gives_the_same_text_on_every_platform():
    shape = Shape(ops=2000, seed=2**64 - 1, skew=7, burst=3, stamps=True, bug=True)
    text = "".join(simulate(machine, shape) for machine in PROCESSORS)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "f1a139663a47246a"


@pytest.mark.parametrize(
    ("machine", "shape", "message"),
    [
        ("power", {"marks": 0.1}, "has no marks"),
        ("rc11", {"deps": 0.1}, "has no dependencies"),
        ("rc11", {"fault": "address"}, "found the fault 'address', expected one of: overwrite, "),
        ("rvwmo", {"deps": 2}, "found deps 2, expected 0 to 1"),
        ("armv8", {"window": 129}, "found window 129, expected 1 to 128"),
        ("rvwmo", {"uncertain": 0.1}, "only the linearizable machine"),
        ("power", {"threads": 4096, "ops": 10**7}, "threads times ops"),
        ("power", {"sizes": True}, "only sc, tso, pso, wmo, rvwmo, armv8 have sizes"),
        ("tso", {"marks": 0.1}, "only rvwmo, armv8, power, rc11 have"),
        ("pram", {"fault": "fence"}, "only rvwmo, armv8, power, rc11 have"),
    ],
)
def test_an_impossible_request_is_refused(machine, shape, message):
    with pytest.raises(InputError, match=message):
        simulate(machine, Shape(**shape))
