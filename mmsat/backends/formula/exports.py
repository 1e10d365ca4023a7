"""The encodings: each adds to a formula what makes its orders transitive."""

from collections.abc import Callable
from functools import partial

from mmsat.backends.formula.cnf import Cnf
from mmsat.backends.formula.elimination import Elimination
from mmsat.backends.formula.encoding import Formula
from mmsat.backends.formula.smtlib import Script
from mmsat.backends.formula.triples import Triples

Export = Cnf | Script

AS_CLAUSES: dict[str, Callable[[Formula], Cnf]] = {
    "elimination": partial(Cnf, transitivity=Elimination),
    "triples": partial(Cnf, transitivity=Triples),
}
EXPORTS: dict[str, Callable[[Formula], Export]] = {**AS_CLAUSES, "difference": Script}
