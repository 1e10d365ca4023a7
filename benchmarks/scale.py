"""Suites on large traces whose values are unique."""

from collections import Counter
from collections.abc import Iterable, Iterator

from benchmarks.lines import Line, Target, worst
from benchmarks.session import MILLION, Run, Session
from mmsat.cli.files import whole_file
from mmsat.model.catalogue import built_in_models
from mmsat.workloads.machines import machine_for

MODELS = [name for name in built_in_models() if name != "linearizable"]
_TIMES_TSO = {"rvwmo": 3, "armv8": 3, "rc11": 10, "power": 20}
_AS_AXIOMS = {"sc": "po | rf", "tso": "po \\ W * R | rfe"}

# Targets that are stated in words, as numbers.
AS_FAST = Target(times=1.25)
_NO_CLIFF = 4
_FAR_CHEAPER = 3

_TASK_LENGTH = 10
_SWEEP_SECONDS = 10
_SHAPES: dict[str, dict[str, float]] = {
    "2 threads": {"threads": 2},
    "64 threads": {"threads": 64},
    "256 threads": {"threads": 256},
    "1 location": {"locations": 1},
    "1,000 locations": {"locations": 1_000},
    "100,000 locations": {"locations": 100_000},
    "64 threads, 1,000 locations": {"threads": 64, "locations": 1_000},
    "256 threads, 100,000 locations": {"threads": 256, "locations": 100_000},
    "bursts of 1,000": {"burst": 1_000},
    "speeds 100 to 1": {"skew": 100},
    "5% writes": {"writes": 0.05},
    "95% writes": {"writes": 0.95},
    "30% fences": {"fences": 0.3},
    "50% read-modify-writes": {"rmws": 0.5},
    "stamps": {"stamps": True},
    "interleaved lines": {"interleaved": True},
}


def models(session: Session) -> Iterator[Line]:
    """Every model of views on a million events"""
    target = Target(times=8, megabytes=1000)
    for model in (model for model in MODELS if model not in _TIMES_TSO):
        for machine in dict.fromkeys((machine_for(model), "sc")):
            run = session.check(session.trace(machine), model, expect="consistent")
            yield Line(
                f"{model}, from the {machine} machine", run, target, session.baseline(), "tso"
            )


def axioms(session: Session) -> Iterator[Line]:
    """The models of chips and languages, on a million operations with marks and dependencies"""
    for model, times in _TIMES_TSO.items():
        target = Target(times=times, megabytes=2000)
        for case, shape in (("consistent", {}), ("inconsistent", {"bug": True})):
            run = session.check(session.trace(model, MILLION, **shape), model, expect=case)
            yield Line(f"{model}, {case}", run, target, session.baseline(), "tso")
    yield from _short_threads(session)
    for model, order in _AS_AXIOMS.items():
        file, path = session.cache / f"{model}.cat", session.trace(model)
        file.write_text(f"acyclic {order} | co | fr\nacyclic po-loc | rf | co | fr\n")
        run, views = (session.check(path, each, expect="consistent") for each in (file, model))
        yield Line(f"{model} as axioms", run, Target(times=1.5), views, model)


def _short_threads(session: Session) -> Iterator[Line]:
    """The same operations in 100,000 threads, against 16."""
    for model, spawns in (("rc11", False), ("rc11", True), ("power", False)):
        long = session.trace(model, deps=0, rmws=0, interleaved=True)
        path = long.with_suffix(".spawned" if spawns else ".tasks")
        if not path.exists():
            with whole_file(path) as file, long.open() as lines:
                file.writelines(_as_tasks(lines, spawns))
        run, baseline = (session.check(each, model, expect="consistent") for each in (path, long))
        case = f"{model}, short threads" + " that hand on plain data" * spawns
        yield Line(case, run, Target(times=_NO_CLIFF), baseline, "16 threads")


def _as_tasks(lines: Iterable[str], spawns: bool) -> Iterator[str]:
    """Cut each thread into short ones. That adds no order, so the trace stays consistent."""
    counts: Counter[str] = Counter()
    tasks: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        thread, operation = line.split(":", 1)
        if counts[thread] % _TASK_LENGTH == 0:
            if spawns and thread in tasks:
                yield f"{tasks[thread]}: job{thread} := {number} plain\n"
                yield f"{tasks[thread]}: go{thread} := {number} release\n"
                yield f"{number}: go{thread} == {number} acquire\n"
                yield f"{number}: job{thread} == {number} plain\n"
            tasks[thread] = number
        counts[thread] += 1
        yield f"{tasks[thread]}:{operation}"


def sweep_axioms(session: Session) -> Iterator[Line]:
    """Other shapes: rvwmo, armv8, rc11 and power on 100,000 operations"""
    return _sweep(session, tuple(_TIMES_TSO), 100_000, per_thread=True)


def model_file(session: Session) -> Iterator[Line]:
    """A user's model file"""
    for model in ("tso", "causal"):
        lines = built_in_models()[model].text.splitlines(keepends=True)
        file, path = session.cache / "mine.model", session.trace(model)
        file.write_text("".join(line for line in lines if not line.startswith(("#", "implies"))))
        run = session.check(path, file, expect="consistent")
        yield Line(f"a file that says {model}", run, AS_FAST, session.check(path, model), model)


def sweep(session: Session) -> Iterator[Line]:
    """Other shapes: sc, tso, wmo and ra on a million events, against 16 threads and locations"""
    return _sweep(session, ("sc", "tso", "wmo", "ra"), MILLION, per_thread=False)


def sweep_views(session: Session) -> Iterator[Line]:
    """Other shapes: models with a view for each thread, on 100,000 events"""
    return _sweep(session, ("slow", "causal", "pc", "gpo+gdo+gwo"), 100_000, per_thread=True)


def _sweep(session: Session, names: tuple[str, ...], ops: int, per_thread: bool) -> Iterator[Line]:
    def run(model: str, shape: dict[str, float]) -> Run:
        has_updates = model in ("tso", "wmo", *_TIMES_TSO)
        machine = "sc" if "rmws" in shape and not has_updates else machine_for(model)
        path = session.trace(machine, ops, **shape)
        return session.check(path, model, expect="consistent", timeout=_SWEEP_SECONDS)

    for case, shape in _SHAPES.items():
        views = max(shape.get("threads", 16) / 16, 1) if per_thread else 1
        target = Target(times=_NO_CLIFF * views)
        yield worst(case, (Line(m, run(m, shape), target, run(m, {}), m) for m in names))


def inconsistent(session: Session) -> Iterator[Line]:
    """Inconsistent traces of a million events, against consistent ones"""
    cases = [
        ("a tso trace under sc", session.trace("tso"), "sc"),
        ("a pram trace under causal", session.trace("pram"), "causal"),
        *(
            (f"one late read changed, {model}", session.trace(model, misread=True), model)
            for model in ("sc", "tso", "causal")
        ),
    ]
    for case, path, model in cases:
        run = session.check(path, model, expect="inconsistent" if "late" in case else None)
        yield Line(case, run, AS_FAST, session.check(session.trace(model), model), "consistent")


def ten_million(session: Session) -> Iterator[Line]:
    """Ten million events"""
    for model in ("sc", "tso", "ra"):
        large = session.check(session.trace(model, 10 * MILLION), model, expect="consistent")
        small = session.check(session.trace(model), model)
        yield Line(model, large, Target(times=12, times_memory=12), small, "1M")


def classify(session: Session) -> Iterator[Line]:
    """classify on a million events, against a check for each model"""
    for machine in ("sc", "tso"):
        path = session.trace(machine)
        checks = {model: session.check(path, model) for model in MODELS}
        records = [record for run in checks.values() for record in run.records]
        total = sum(run.seconds for run in checks.values())
        every = Run(total, max(run.megabytes for run in checks.values()), records)
        run = session.mmsat("classify", str(path), "--no-explain")
        for record in run.records:
            alone = next(iter(checks[record["model"]].verdicts), None)
            verdicts = {"classify": record["verdict"], "check": alone}
            session.compare(f"{path} under {record['model']}", verdicts)
        name = f"{len(checks)} checks"
        yield Line(f"from the {machine} machine", run, Target(faster=_FAR_CHEAPER), every, name)


def explain(session: Session) -> Iterator[Line]:
    """Explaining a violation planted in a million events, against a passing check"""
    for model in ("sc", "tso", "wmo", "causal"):
        # Causal memory allows the cycle that `bug` plants.
        path = session.trace(model, **{"misread" if model == "causal" else "bug": True})
        run = session.check(path, model, "--explain", expect="inconsistent")
        size = run.core_size
        target = Target(times=2, also=("at most 12 lines", 0 < size <= 12))
        passing = session.check(session.trace(model), model)
        yield Line(f"{model}: a core of {size} lines", run, target, passing, "passing")
    run = session.check(session.trace("lock", bug=True, interleaved=True), "sc", "--explain")
    target = Target(times=10, also=("at most 20 lines", 0 < run.blame_size <= 20))
    case = f"a broken lock: {run.blame_size} lines blamed"
    yield Line(case, run, target, session.baseline(), "tso")
    report = session.cache / "report.html"
    for case, path in (("core", session.trace("tso", bug=True)), ("witness", session.trace("tso"))):
        report.write_text("")
        run = session.check(path, "tso", "--explain", f"--html={report}")
        case = f"tso, --html of the {case}: {report.stat().st_size / 1000:.0f} KB"
        yield Line(case, run, Target(), session.baseline(), "passing")
