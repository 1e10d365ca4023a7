"""The names that every `.cat` file starts with, and the files of herd's that are built in."""

from mmsat.model.architectures import TRANSACTIONS
from mmsat.model.cat.evaluation import Function, Scope, Set, domain
from mmsat.model.relations import IDENTITY, UNIVERSE, Step, at, path
from mmsat.sorts import FENCES, HALVES, INITIAL_WRITE, READS, WRITES

_INITIAL = 1 << INITIAL_WRITE
_SETS = {
    "R": READS,
    "W": WRITES | _INITIAL,
    "M": READS | WRITES | _INITIAL,
    "F": FENCES,
    "IW": _INITIAL,
    "Exp": READS | WRITES | _INITIAL,
    "NExp": 0,
    "emptyset": 0,
}
_STEPS = "po po-loc rf co fr loc int ext si addr data ctrl rmw rt"

PRIMITIVES: Scope = {
    **{name: Set(at(sorts)) for name, sorts in _SETS.items()},
    **{name: Step(name) for name in _STEPS.split()},
    "id": IDENTITY,
    "sm": Step.SI,
    "amo": path(at(HALVES), Step.RMW),
    "lxsx": path(at(UNIVERSE & ~HALVES), Step.RMW),
    "domain": Function(domain),
}

PRELUDE = r"""
let rfe = rf & ext and rfi = rf & int
let coe = co & ext and coi = co & int
let fre = fr & ext and fri = fr & int
let ca = fr | co and invrf = rf^-1
let range(r) = domain(r^-1)
let toid(S) = [S]
let udr(r) = domain(r) | range(r)
let fencerel(S) = po ; [S] ; po
let ctrlcfence(r, S) = r ; [S] ; po
let imply(a, b) = ~a | b
let nodetour(r, first, second) = r \ (first ; second)
let singlestep(r) = r \ (r ; r)

irreflexive [R & W] ; co ; rf as updates  (* "an update comes after the write that it read" *)
"""

# A backend sees only a transaction's external reads and last writes, so `co` never stays inside
# one. `rf` does for a read of its own later write, and that is a cycle of `wr`.
PRELUDES = {
    TRANSACTIONS: r"""
let so = po                   (* "session order" *)
let wr = si ; rf ; si         (* "a write-read dependency" *)
let ww = si ; co ; si         (* "a write-write dependency" *)
let rw = si ; (fr \ si) ; si  (* "a read-write dependency" *)
"""
}
"""What the files for an architecture start with besides."""

FILES = {
    **dict.fromkeys(("stdlib.cat", "cross.cat", "cos.cat", "cos-no-opt.cat"), ""),
    # In herd, these try only the orders of writes that agree with program order.
    **dict.fromkeys(
        ("cos-opt.cat", "cos-ok-opt.cat"),
        'irreflexive po-loc ; (rf | co | fr)+ as ConsCo  (* "coherence" *)',
    ),
}
"""`co` and `fr` are always there, so most of these have nothing left to do."""
