"""Simulated machines. Each is named for the model that allows all its traces."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mmsat.errors import InputError
from mmsat.model.catalogue import built_in_models, implied_by
from mmsat.workloads.machines.network import Conflicts
from mmsat.workloads.machines.pipelines import run_pipelines
from mmsat.workloads.machines.processors import BETWEEN_SIZES, PROCESSORS
from mmsat.workloads.machines.register import run_register
from mmsat.workloads.machines.replicas import Order, run_replicas
from mmsat.workloads.machines.run import Run
from mmsat.workloads.machines.windows import Overtaking, run_windows
from mmsat.workloads.shape import Shape

__all__ = ["MACHINES", "PROCESSORS", "Shape", "machine_for", "simulate"]

_CAUSAL = Order.SENDER | Order.READS

MACHINES: dict[str, Callable[[Run], None]] = {
    "linearizable": run_register,
    "sc": partial(run_windows, Overtaking.NONE),
    "tso": partial(run_windows, Overtaking.READS_PASS_WRITES),
    "pso": partial(run_windows, Overtaking.ALL_PASS_WRITES),
    "wmo": partial(run_windows, Overtaking.ALL_PASS_ALL),
    "sra": partial(run_replicas, _CAUSAL, Conflicts.LATEST_WINS),
    "ra": partial(run_replicas, _CAUSAL, Conflicts.HIGHEST_VERSION_WINS),
    "gpo+gdo+gwo": partial(run_replicas, _CAUSAL | Order.LOCATION, Conflicts.ARRIVAL_WINS),
    "pc": partial(run_replicas, Order.SENDER | Order.LOCATION, Conflicts.ARRIVAL_WINS),
    "causal": partial(run_replicas, _CAUSAL, Conflicts.ARRIVAL_WINS),
    "pram": partial(run_replicas, Order.SENDER, Conflicts.ARRIVAL_WINS),
    "cache": partial(run_replicas, Order.ANY, Conflicts.HIGHEST_VERSION_WINS),
    "slow": partial(run_replicas, Order.SENDER_AND_LOCATION, Conflicts.ARRIVAL_WINS),
    "local": partial(run_replicas, Order.ANY, Conflicts.ARRIVAL_WINS),
}
_SIZED = ("sc", "tso", "pso", "wmo", "rvwmo", "armv8")


def machine_for(model: str) -> str:
    """The weakest machine whose traces the built-in `model` always allows."""
    if model in PROCESSORS:
        return model
    if model not in built_in_models():
        names = ", ".join([*MACHINES, *PROCESSORS])
        raise InputError(f"found the machine {model!r}, expected one of: {names}")
    able = (machine for machine in MACHINES if model in implied_by(machine))
    return min(able, key=lambda machine: len(implied_by(machine)))


def simulate(machine: str, shape: Shape) -> str:
    """The trace text of random operations on `machine`, or on a built-in model's machine."""
    machine = machine if machine in MACHINES else machine_for(machine)
    engine = _engine(machine, shape)
    if shape.fault and shape.fault.lower() in map(str, BETWEEN_SIZES):
        shape = replace(shape, sizes=True)
    if shape.sizes and machine not in _SIZED:
        raise InputError(f"only {', '.join(_SIZED)} have sizes")
    if engine is run_register:
        shape = replace(shape, stamps=True)
    elif shape.uncertain:
        raise InputError("only the linearizable machine has uncertain operations")
    run = Run(shape)
    engine(run)
    if shape.misread:
        run.misread()
    return run.history.text()


def _engine(machine: str, shape: Shape) -> Callable[[Run], None]:
    if processor := PROCESSORS.get(machine):
        return partial(run_pipelines, processor.without(shape.fault) if shape.fault else processor)
    if shape.marks or shape.deps or shape.fault:
        raise InputError(f"only {', '.join(PROCESSORS)} have marks, dependencies and faults")
    return MACHINES[machine]
