"""Finds what the verifier needs to check a conflict, where the search itself did not leave it.

Nothing here is trusted. The work is counted, not timed, so a conflict is checked in every run or
in none.
"""

from collections.abc import Iterator

from mmsat.backends import lazy
from mmsat.backends.lazy.search import TangledError
from mmsat.backends.solvers import DEFAULT_SOLVER, Solver
from mmsat.budget import Budget
from mmsat.errors import ConsistentError
from mmsat.evidence import Clause, Conflict, Lemma, renamed
from mmsat.kinds import NONE, READ
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.views.links import Links

_WORK = 200_000  # events times views, over all the passes of the engine
_PASS = 100  # what a pass costs besides
_SMALL = 32  # events; no piece of such a trace is worth the trouble
_FEW_WAKE_UPS = 64  # events


def find_lemmas(
    trace: Trace, model: Model, conflict: Conflict, budget: Budget
) -> list[Lemma] | None:
    """None if there are none within reach. Raises `ConsistentError` if there can't be any."""
    if conflict.suspects and trace.size > _SMALL:
        from mmsat.explain.piece import around

        piece = around(trace, _with_their_needs(trace, model, [*conflict.suspects()]))
        try:
            if len(piece.items) < trace.size and (found := _prove(piece.subtrace(), model, budget)):
                return renamed(found, piece.events())
        except ConsistentError:
            pass  # suspects are only a hint
    return _prove(trace, model, budget)


def resolve(clauses: list[Clause], budget: Budget) -> Iterator[Clause]:
    """A SAT solver's DRUP proof that the clauses can't all hold."""
    from tempfile import TemporaryFile

    with TemporaryFile() as proof:
        with Solver(DEFAULT_SOLVER, budget, proof) as solver:
            solver.add(clauses)
            solver.solve()
        proof.seek(0)
        for line in proof:
            if not line.startswith(b"d"):
                yield [int(literal) for literal in line.split()[:-1]]


def _with_their_needs(trace: Trace, model: Model, suspects: list[int]) -> list[int]:
    """With their final values and, as a read answers to it, each one's latest own write."""
    locations = {trace.location[event] for event in suspects}
    finals = enumerate(trace.finals, trace.size)
    items = [*suspects, *(item for item, final in finals if final.location in locations)]
    if any(family.forwarding for family in model.families):
        own_write = Links(trace).own_write
        for item in items:
            if item < trace.size and trace.kind[item] & READ and own_write[item] != NONE:
                items.append(own_write[item])
    return items


def _prove(trace: Trace, model: Model, budget: Budget) -> list[Lemma] | None:
    if trace.size > _WORK:
        return None
    views = len(model.views(trace.thread_count))
    try:
        answer = lazy.prove(trace, model, budget, max(_WORK // (trace.size * views + _PASS), 1))
    except TangledError:
        return _prove_densely(trace, model, budget)
    if isinstance(answer, Conflict):
        return answer.lemmas and answer.lemmas()
    if trace.waits:
        return _prove_densely(trace, model, budget) if trace.size <= _FEW_WAKE_UPS else None
    if answer is not None:
        raise ConsistentError
    return None


def _prove_densely(trace: Trace, model: Model, budget: Budget) -> list[Lemma] | None:
    """By the prover behind explanations. It is slow, but knows queues, and any relation."""
    from mmsat.explain.lemmas import lemmas_of
    from mmsat.explain.prover import prove

    proof = prove(trace, model, budget)
    return proof and lemmas_of(proof, trace, model)
