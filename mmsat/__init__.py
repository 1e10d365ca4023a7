r"""Decide whether a trace of reads and writes is allowed by a memory consistency model.

>>> import mmsat
>>> trace = mmsat.parse("0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0")
>>> print(mmsat.check(trace, "tso").verdict, mmsat.check(trace, "sc").core)
consistent [1, 2, 3, 4]
"""

from typing import TYPE_CHECKING

from mmsat.exports import on_first_use

if TYPE_CHECKING:
    from mmsat.campaign import check_files, classify_files
    from mmsat.checking import assert_consistent, check, classify
    from mmsat.decide import Verdict
    from mmsat.errors import InputError, UndecidedError
    from mmsat.filling import Outcome, outcomes
    from mmsat.formats import Builder, parse, read
    from mmsat.model.catalogue import load_model, parse_model
    from mmsat.model.syntax import Model
    from mmsat.result import Classification, Result
    from mmsat.trace import Trace
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "campaign": "check_files classify_files",
            "checking": "assert_consistent check classify",
            "decide": "Verdict",
            "errors": "InputError UndecidedError",
            "filling": "Outcome outcomes",
            "formats": "Builder parse read",
            "model.catalogue": "load_model parse_model",
            "model.syntax": "Model",
            "result": "Classification Result",
            "trace": "Trace",
        },
    )

__all__ = [
    "Builder",
    "Classification",
    "InputError",
    "Model",
    "Outcome",
    "Result",
    "Trace",
    "UndecidedError",
    "Verdict",
    "assert_consistent",
    "check",
    "check_files",
    "classify",
    "classify_files",
    "load_model",
    "outcomes",
    "parse",
    "parse_model",
    "read",
]
