"""One run of a comparison: decides a trace, and prints a line of JSON on what that took."""

import json
import sys
from time import perf_counter

from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.decide import Decision, Verdict, decide
from mmsat.formats import read
from mmsat.model.catalogue import load_model


def main() -> None:
    file, model_file, backend_name, seconds = sys.argv[1:]
    trace, model, backend = next(read(file)), load_model(model_file), find_backend(backend_name)
    budget = Budget(float(seconds))
    start = perf_counter()
    decision = decide(trace, model, backend, budget)
    elapsed = perf_counter() - start
    if elapsed > float(seconds) and decision.verdict is not Verdict.UNKNOWN:
        decision = Decision(Verdict.UNKNOWN, reason=f"found {decision.verdict}, but past the limit")
    record = {
        "verdict": decision.verdict,
        "reason": decision.reason,
        "seconds": elapsed,
        "encode_seconds": budget.encode_seconds,
        "solve_seconds": elapsed - budget.encode_seconds,
        "variables": budget.variables,
        "clauses": budget.clauses,
    }
    print(json.dumps(record), flush=True)
