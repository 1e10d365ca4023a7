"""The final states that a model allows a test, over all paths through its threads."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from mmsat.budget import Budget
from mmsat.errors import InputError
from mmsat.formats.source import quote
from mmsat.litmus.conditions import Place
from mmsat.litmus.executor import StuckError
from mmsat.litmus.parser import Test
from mmsat.litmus.search import Outcome, Search, judge_for
from mmsat.litmus.skeleton import Skeleton, skeletons
from mmsat.litmus.terms import Value
from mmsat.model.syntax import Flag, Model


@dataclass
class States:
    """
    Attributes:
        outcomes: the values of the places, and then whether the condition holds.
        flags: those that some execution raises.
        cut_off: whether an execution reaches the bound on a loop.
    """

    outcomes: dict[Outcome, None] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    cut_off: bool = False


def find_states(
    test: Test, model: Model, places: Sequence[Place], unroll: int, budget: Budget
) -> States:
    states = States()
    for skeleton in skeletons(test, model, unroll, budget):
        if skeleton.refusal:
            # Pointers make many paths that no values lead to, and those are no ground to refuse.
            if _happens(skeleton, None, [], budget):
                raise skeleton.refusal
            continue
        if any(thread.ending for thread in skeleton.threads):
            _note_ending(skeleton, model, states, budget)
            continue
        guards = skeleton.requiring(test.filter)
        goals = [*map(skeleton.value, places), skeleton.truth(test.condition)]
        Search(skeleton, guards, goals, states.outcomes, budget).run(
            judge_for(skeleton, model, budget)
        )
        for flag in model.flags:
            if flag not in states.flags and _happens(
                skeleton, raising(model, flag), guards, budget
            ):
                states.flags.append(flag)
    return states


def _note_ending(skeleton: Skeleton, model: Model, states: States, budget: Budget) -> None:
    stuck = next((each for each in skeleton.threads if isinstance(each.ending, StuckError)), None)
    if (stuck or not states.cut_off) and _happens(skeleton, model, [], budget):
        if stuck:
            reason = f"found {quote(stuck.text)} {stuck.ending}"
            raise InputError(reason, skeleton.test.file, stuck.line)
        states.cut_off = True


def _happens(skeleton: Skeleton, model: Model | None, guards: list[Value], budget: Budget) -> bool:
    seen: dict[Outcome, None] = {}
    judge = judge_for(skeleton, model, budget) if model else None
    Search(skeleton, guards, [], seen, budget).run(judge)
    return bool(seen)


@lru_cache(maxsize=64)
def raising(model: Model, flag: Flag) -> Model:
    """The model that allows just those of its executions that raise the flag."""
    return replace(model, axioms=(*model.axioms, flag.condition))
