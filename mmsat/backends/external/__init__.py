"""Outside solvers as backends: a command that takes a formula's file and prints its answer."""

import shlex
import shutil
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from mmsat import processes
from mmsat.backends import Backend
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.exports import EXPORTS, Export
from mmsat.budget import Budget
from mmsat.errors import InputError, UndecidedError
from mmsat.evidence import Conflict, Witness
from mmsat.model.syntax import Model
from mmsat.trace import Trace
from mmsat.verify import find_flaw

# In a command, the formula's file, and one that the solver writes its answer to.
_FORMULA, _RESULT = "{formula}", "{result}"


def command_backend(encoding: str, command: str | None) -> Backend:
    """`command` is split as a shell would split it, but no shell runs it."""
    try:
        words = shlex.split(command or "")
    except ValueError as error:
        raise InputError(f"can't split the solver's command {command!r}: {error}") from None
    if not words:
        raise InputError("found no command after the colon, expected one as in dimacs:cadical")
    if not shutil.which(words[0]):
        raise InputError(f"found no program {words[0]!r} to run as a solver")
    if _FORMULA not in words:
        prints_no_model = Path(words[0]).name == "minisat"
        words += [_FORMULA, _RESULT] if prints_no_model else [_FORMULA]
    return partial(_decide, encoding=encoding, command=words)


def decode(exported: Export, output: bytes, budget: Budget) -> Witness | Conflict:
    """What a solver's output says. A false model is its fault, not a bug to report here."""
    answer = exported.decode(output.decode(errors="replace"))
    trace, model = exported.formula.trace, exported.formula.model
    if isinstance(answer, Witness) and (flaw := find_flaw(trace, model, answer, budget)):
        raise UndecidedError(f"found a model that is no witness: {flaw}")
    return answer


def _decide(
    trace: Trace, model: Model, budget: Budget, encoding: str, command: list[str]
) -> Witness | Conflict:
    start = perf_counter()
    exported = EXPORTS[encoding](Formula(trace, model, budget))
    with tempfile.TemporaryDirectory(prefix="mmsat-") as folder:
        path, result = Path(folder, f"formula{exported.suffix}"), Path(folder, "result")
        files = {_FORMULA: str(path), _RESULT: str(result)}
        try:
            with path.open("w", encoding="ascii") as file:
                file.writelines(exported.lines())
            budget.variables += exported.variable_count
            budget.clauses += exported.clause_count
            budget.encode_seconds += perf_counter() - start
            done = processes.run([files.get(word, word) for word in command], budget)
            output = result.read_bytes() if result.exists() else done.output
        except OSError as error:
            raise UndecidedError(f"can't run {command[0]}: {error.strerror}") from None
    try:
        if done.status < 0:
            raise UndecidedError("its output may be cut short")
        return decode(exported, output, budget)
    except UndecidedError as error:
        budget.tick()
        raise UndecidedError(f"{command[0]} {done.summary}; {error}") from None
