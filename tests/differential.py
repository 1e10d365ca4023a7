"""Holds the backends against each other on seeded random cases, and shrinks any disagreement.

Run it as `python tests/differential.py --seconds 600`.
"""

import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count, islice
from math import factorial, prod
from typing import Annotated, NamedTuple

import twins
import typer
from candidates import candidates
from random_cats import EVERY_ARCHITECTURE, random_cat, realistic_cat
from random_groups import random_level, random_sized, random_transactions
from strategies import (
    ALL_FEATURES,
    FEATURES,
    random_cycle,
    random_model,
    random_trace,
    random_updates,
)

from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.checking import check
from mmsat.decide import decide, refusal
from mmsat.errors import InputError
from mmsat.formats import parse
from mmsat.kinds import WRITE
from mmsat.model.architectures import TRANSACTIONS
from mmsat.model.catalogue import built_in_models, parse_model
from mmsat.model.relations import Step
from mmsat.model.syntax import Model
from mmsat.trace.preparing import prepare
from mmsat.verify import find_flaw
from mmsat.workloads import programs
from mmsat.workloads.machines import MACHINES, PROCESSORS, Shape, simulate

ALL_BACKENDS = ("lazy", "sat", "smt", "reference")

_MARKED_FEATURES = FEATURES - {"stamps"}
_PLAIN_RUN = "0: x := 1\n0: y == 0\n1: x == 1\n1: y := 1"


class Case(NamedTuple):
    model: str
    trace: str
    backends: tuple[str, ...]
    padding: str = ""  # more lines for the lazy backend alone, which can't change the verdict
    twins: Callable[[str, Model], Iterable[str]] | None = None  # see twins.py


def small(rng):
    return Case(random_model(rng), _telling_trace(rng), ALL_BACKENDS)


def built_in(rng):
    return Case(_built_in_text(rng), _telling_trace(rng), ALL_BACKENDS)


def waits(rng):
    model = _built_in_text(rng, one_view=True) if rng.random() < 0.4 else random_model(rng, True)
    trace = random_trace(rng, ALL_FEATURES, events=12, threads=5, locations=2)
    return Case(model, trace, ALL_BACKENDS)


def medium(rng):
    """Long enough for the lazy backend to back up."""
    one_view = rng.random() < 0.2
    model = _built_in_text(rng, one_view) if rng.random() < 0.5 else random_model(rng, one_view)
    features = ALL_FEATURES if one_view else FEATURES
    trace = random_trace(rng, features, events=36, threads=5, locations=4, calm=True)
    return Case(model, trace, ("lazy", "sat"))


def simulated(rng):
    """A run of a simulated machine, often with one value changed."""
    machine, values = rng.choice(list(MACHINES)), rng.choice([0, 0, 0, 3, 8, 30])
    shape = Shape(
        ops=rng.choice([30, 50] if values else [40, 80, 160, 300]),
        threads=rng.choice([2, 3, 4, 8]),
        locations=rng.choice([1, 2, 4, 8, 24]),
        values=values,
        seed=rng.randrange(1 << 30),
        writes=rng.choice([0.3, 0.5, 0.7]),
        window=rng.choice([2, 8, 20]),
        burst=rng.choice([1, 1, 6]),
        interleaved=rng.random() < 0.3,
        fences=rng.choice([0, 0.1]),
        rmws=rng.choice([0, 0.15]) if machine in ("sc", "tso", "pso", "wmo") else 0,
        stamps=rng.random() < 0.3,
        uncertain=rng.choice([0, 0.1]) if machine == "linearizable" else 0,
    )
    trace = simulate(machine, shape)
    model = _built_in_text(rng) if rng.random() < 0.6 else random_model(rng)
    return Case(model, change_a_value(rng, trace) if rng.random() < 0.5 else trace, ("lazy", "smt"))


def program(rng):
    """A short run of a lock or a counter, with or without its bug."""
    shape = Shape(ops=rng.randint(16, 48), threads=rng.randint(2, 3), seed=rng.randrange(1 << 30))
    trace = programs.simulate(
        rng.choice(list(programs.PROGRAMS)), replace(shape, bug=rng.random() < 0.5)
    )
    return Case(_built_in_text(rng), trace, ("lazy", "sat"))


def padded(rng):
    """A small case beside a long, unrelated run, which takes lazy's paths for large traces."""
    case = rng.choice([small, built_in, waits, medium])(rng)
    padding = _padding(rng.choice([300, 3000, 20_000]), rng.choice([2, 40, 2000]))
    return case._replace(backends=("lazy", "sat"), padding=padding)


def axioms(rng):
    """Any `.cat` file, but mostly one that a plain run satisfies, as few do by chance."""
    architecture = rng.choice(EVERY_ARCHITECTURE)
    for _ in range(rng.choice([1, 6, 6, 6])):
        model = random_cat(rng, architecture)
        if verdicts(Case(model, _PLAIN_RUN, ("reference",)))["reference"] == "consistent":
            break
    return Case(model, _marked_trace(rng, architecture), ALL_BACKENDS)


def realistic(rng):
    """Axioms of the shapes that the lazy backend makes linear."""
    architecture = rng.choice(EVERY_ARCHITECTURE)
    return Case(realistic_cat(rng, architecture), _marked_trace(rng, architecture), ALL_BACKENDS)


def marked(rng):
    """Such axioms, or a built-in model's, on a trace that is too long to try every execution."""
    architecture = rng.choice(EVERY_ARCHITECTURE)
    models = [model for model in built_in_models().values() if model.axioms]
    texts = [model.text for model in models if model.architecture is architecture]
    model = rng.choice([realistic_cat(rng, architecture), *texts])
    shape = {"events": 36, "threads": 5, "locations": 4, "calm": True, "marks": architecture}
    return Case(model, random_trace(rng, _MARKED_FEATURES, **shape), ("lazy", "sat", "smt"))


def processor(rng):
    """A busy run of a simulated processor, which often ignores one of its rules."""
    name = rng.choice(list(PROCESSORS))
    values = rng.choice([0, 0, 0, 6])
    shape = Shape(
        ops=rng.choice([30] if values else [40, 80, 160]),
        threads=rng.choice([2, 3, 4, 8]),
        locations=rng.choice([2, 3, 4, 8]),
        values=values,
        seed=rng.randrange(1 << 30),
        writes=rng.choice([0.3, 0.5, 0.7]),
        window=rng.choice([4, 8, 20]),
        fences=rng.choice([0, 0.05, 0.25]),
        rmws=rng.choice([0, 0.15]),
        marks=rng.choice([0, 0.2, 0.6]) if name != "power" else None,
        deps=rng.choice([0, 0.1, 0.5]) if name != "rc11" else None,
        fault=rng.choice([None, *map(str, PROCESSORS[name].rules)]),
    )
    trace, model = simulate(name, shape), built_in_models()[name]
    text = model.text if rng.random() < 0.8 else realistic_cat(rng, model.architecture)
    return Case(text, change_a_value(rng, trace) if rng.random() < 0.3 else trace, ("lazy", "sat"))


def unknowns(rng):
    """`?` and `init ?`. With repeated values, more than one initial value may do."""
    one_view = rng.random() < 0.3
    models = [
        model for model in built_in_models().values() if not one_view or model.is_one_view_of_all
    ]
    model = rng.choice([rng.choice(models).text, random_model(rng, one_view)])
    features = ALL_FEATURES if one_view else FEATURES

    def draw():
        text = random_trace(rng, features, events=8, locations=2)
        return twins.with_unknowns(rng, text)

    text = _readable(draw, lambda trace: rng.random() < 0.1 or _has_open_memory(trace))
    return Case(model, text, ALL_BACKENDS, twins=lambda text, _: twins.with_every_value(text))


def updates(rng):
    """Uncertain updates of a few values, which need one another. No run stands behind them."""
    model = rng.choice([rng.choice([*built_in_models().values()]).text, random_model(rng)])

    def draw():
        text = random_updates(rng)
        return twins.with_unknowns(rng, text) if rng.random() < 0.4 else text

    return Case(model, _readable(draw, _has_few_executions), ALL_BACKENDS)


def sizes(rng):
    """Overlapping accesses, under one view of all events or under axioms with `si`."""
    is_small = rng.random() < 0.6
    if rng.random() < 0.5:
        model = _built_in_text(rng, True) if rng.random() < 0.7 else random_model(rng, True)
        marks = None
    else:
        chosen = built_in_models()[rng.choice(["rvwmo", "armv8"])]
        marks = chosen.architecture
        variation = re.sub(r"acyclic (ppo .*)", r"acyclic (\1) ; si?", realistic_cat(rng, marks))
        model = variation if "si?" in variation and rng.random() < 0.7 else chosen.text

    def draw():
        text = random_sized(rng, 7 if is_small else 30, 3 if is_small else 5, marks, not is_small)
        return twins.with_unknowns(rng, text) if rng.random() < 0.3 else text

    def fits(trace):
        return len(trace.group) and (not (is_small and marks) or _has_few_executions(trace))

    return Case(model, _readable(draw, fits), ALL_BACKENDS[: 4 if is_small else 3])


def transactions(rng):
    """A built-in level or a variation, on a history that is short enough for `reference` or not."""
    is_small = rng.random() < 0.6
    levels = [level.text for level in built_in_models(transactional=True).values()]
    model = rng.choice(levels) if rng.random() < 0.6 else random_level(rng)
    if is_small and rng.random() < 0.2:
        model = rng.choice([random_cat, realistic_cat])(rng, TRANSACTIONS)

    def draw():
        text = random_transactions(rng) if is_small else random_transactions(rng, 16, 4, calm=True)
        return twins.with_unknowns(rng, text) if rng.random() < 0.15 else text

    def fits(trace):
        """Mostly one that the levels differ on."""
        ends = ("read-committed", "strong-session-serializable")
        return (not is_small or _has_few_executions(trace)) and (
            rng.random() < 0.1 or len({check(trace, end).verdict for end in ends}) > 1
        )

    return Case(model, _readable(draw, fits), ALL_BACKENDS[: 4 if is_small else 3])


def shuffled(rng):
    """The order of different threads' lines, and stamps that a model ignores, are only hints."""
    case = rng.choice([medium, simulated, program, marked, processor, sizes, transactions])(rng)

    def twin(text, model):
        is_timed = not model.steps.isdisjoint((Step.RT, Step.PO_RT))
        text = twins.reshuffled(text)
        return [text if is_timed or len(text) % 2 else twins.misleadingly_stamped(text)]

    return case._replace(backends=("lazy",), twins=twin)


KINDS = {
    kind.__name__: kind
    for kind in (
        small,
        built_in,
        waits,
        medium,
        simulated,
        program,
        padded,
        axioms,
        realistic,
        marked,
        processor,
        unknowns,
        updates,
        sizes,
        transactions,
        shuffled,
    )
}


def _readable(draw, fits):
    """The first text that is a trace and fits. A random pin or reserved pair may be refused."""
    while True:
        with suppress(InputError):
            if fits(parse(text := draw())):
                return text


def _has_open_memory(trace):
    prepared = prepare(trace, 0, False)
    return any((prepared.trace if prepared else trace).unknown_initial)


def _has_few_executions(trace):
    writes = Counter(x for x, kind in zip(trace.location, trace.kind, strict=True) if kind & WRITE)
    return prod(map(factorial, writes.values())) <= 150


def _marked_trace(rng, architecture):
    """Mostly coherent but not sequential, and with few enough executions to try them all."""
    may_be_any = rng.random() < 0.3
    while True:
        if rng.random() < 0.7:
            text = random_cycle(rng, architecture)
        else:
            text = random_trace(rng, _MARKED_FEATURES, events=10, threads=4, marks=architecture)
        trace = parse(text)
        if not any(islice(candidates(trace), 150, None)) and (
            may_be_any or check(trace, "sc").verdict != check(trace, "cache").verdict
        ):
            return text


@cache
def _padding(events, locations):
    """A sequentially consistent run on threads and locations of its own, which any model allows."""
    run = simulate("sc", Shape(ops=events, threads=3, locations=locations, fences=0.05, rmws=0.05))
    return re.sub(r"(?m)^(?=\d)", "P", run)


def _telling_trace(rng):
    """Mostly one that the strongest model forbids and the weakest allows, as few do by chance."""
    for _ in range(12):
        text = random_trace(rng, events=12, threads=4)
        trace = parse(text)
        if check(trace, "sc").verdict != check(trace, "local").verdict:
            break
    return text


def _built_in_text(rng, one_view=False):
    models = [model for model in built_in_models().values() if not model.axioms]
    return rng.choice([model for model in models if model.is_one_view_of_all or not one_view]).text


def change_a_value(rng, text):
    """Make one read return what its thread read or wrote there shortly before, or reads next."""
    accesses = list(re.finditer(r"(?m)^(?P<thread>\w+): (?P<at>\S+) (==|:=) (?P<value>\d+)", text))
    reads = [access for access in accesses if "==" in access[0]]
    for read in rng.sample(reads, len(reads)):
        thread, location = read.group("thread", "at")
        # Its thread's own later write is plainly wrong, and Axe lets some of those pass.
        own_write = rf"(?m)^{thread}: .*{re.escape(location)} := (\d+)"
        barred = {read["value"], *re.findall(own_write, text[read.end() :])}
        here = [other for other in accesses if other.group("thread", "at") == (thread, location)]
        others = [other for other in here if other["value"] not in barred]
        others.sort(key=lambda other: abs(other.start() - read.start()))
        if others:
            return (
                text[: read.start("value")] + rng.choice(others[:2])["value"] + text[read.end() :]
            )
    return text


def verdicts(case, seconds=None):
    """Each backend's verdict, or the reason that it has none. Empty if the case means nothing."""
    trace, model = parse(case.trace), parse_model(case.model)
    if refusal(trace, model):
        return {}
    answers = {}
    for backend in case.backends:
        given = parse(case.padding + case.trace) if backend == "lazy" else trace
        decision = decide(given, model, find_backend(backend), Budget(seconds))
        answers[backend] = decision.reason or str(decision.verdict)
        if decision.witness and (form := decision.witness.form):  # as on a long trace
            taken = given if decision.prepared is None else decision.prepared
            flaw = find_flaw(taken, form, decision.witness, Budget())
            answers[backend] = f"a bug in the linear form: {flaw}" if flaw else answers[backend]
        if decision.conflict and not decision.checked:
            answers[f"{backend}'s refutation"] = "unchecked"
    if case.twins:
        answers["twins"] = _verdict_of_twins(case.twins(case.trace, model), model, seconds)
    return answers


def _verdict_of_twins(texts, model, seconds):
    verdict = "inconsistent"
    for text in texts:
        result = check(parse(text), model, timeout=seconds)
        if result.verdict == "consistent":
            return "consistent"
        verdict = result.reason or verdict
    return verdict


def is_failure(answers):
    found = set(answers.values())
    return found >= {"consistent", "inconsistent"} or any("bug" in answer for answer in found)


def shrink(case, fails):
    """Delete lines of the trace and of the model for as long as the case `fails`."""
    while smaller := next((c for c in _without_a_line(case) if _still_fails(c, fails)), None):
        case = smaller
    return case


def _without_a_line(case):
    for part in ("trace", "model"):
        lines = getattr(case, part).splitlines(keepends=True)
        for size in sorted({max(len(lines) // parts, 1) for parts in (2, 8, 1000)}, reverse=True):
            for start in range(0, len(lines), size):
                yield case._replace(**{part: "".join(lines[:start] + lines[start + size :])})


def _still_fails(case, fails):
    try:
        return fails(case)
    except InputError:
        return False


def main(
    seconds: Annotated[float, typer.Option(help="How long to run.")] = 60,
    seed: Annotated[int, typer.Option(help="The first seed; each case takes the next.")] = 0,
    kind: Annotated[list[str] | None, typer.Option(help=f"Of: {', '.join(KINDS)}.")] = None,
    limit: Annotated[float, typer.Option(help="Seconds for one backend on one case.")] = 2,
    show_unknown: Annotated[bool, typer.Option(help="Print what lazy leaves undecided.")] = False,
):
    """Give each kind of case the same time. The status is 1 if any case failed."""
    spent, tally = dict.fromkeys(kind or KINDS, 0.0), Counter()
    for number in count(seed):
        name, start = min(spent, key=spent.get), time.monotonic()
        tally.update((name, outcome) for outcome in _try(name, number, limit, show_unknown))
        spent[name] += time.monotonic() - start
        if sum(spent.values()) > seconds:
            break
    for (name, outcome), cases in sorted(tally.items()):
        print(f"{name:10} {outcome:32} {cases:9,}")
    print(f"seeds {seed} to {number}")
    raise typer.Exit(any(outcome == "FAILED" for _, outcome in tally))


def _try(kind, seed, limit, show_unknown):
    """What to count for one case. It has a verdict only if two backends gave it."""
    case = KINDS[kind](random.Random(seed))
    answers = verdicts(case, limit)
    if is_failure(answers):
        case = shrink(case, lambda smaller: is_failure(verdicts(smaller, limit)))
        _show(kind, seed, case, verdicts(case, limit))
        return ["FAILED"]
    decided = [answer for answer in answers.values() if answer in ("consistent", "inconsistent")]
    if show_unknown and decided and answers.get("lazy", decided[0]) not in decided:
        _show(kind, seed, case, answers)
    return decided[1:2] + [
        f"{name} unchecked" if answer == "unchecked" else f"unknown on {name}"
        for name, answer in answers.items()
        if answer not in decided
    ]


def _show(kind, seed, case, answers):
    print(f"--kind {kind} --seed {seed}", case.model, case.trace, answers, sep="\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
