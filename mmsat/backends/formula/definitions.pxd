cimport cython
from mmsat.relations.dense cimport matrix
from mmsat.relations.dense.bounds cimport Bounds
from mmsat.relations.dense.gate cimport Gate
from mmsat.relations.dense.matrix cimport Matrix

cdef int UNION, SEQUENCE, CLOSURE, INTERSECTION, DIFFERENCE, PRODUCT, INVERSE, DOMAIN
cdef int FIXPOINT, UNKNOWN, THREAD, UNKNOWNS, NONE, WRITE
cdef object TRUE, FALSE, RF, CO, SUPERSEDED

@cython.final
cdef class Definitions:
    cdef readonly object sources, clauses, ranks
    cdef public object in_co, forbidden
    cdef readonly Bounds bounds
    cdef Definitions _common
    cdef list undefined
    cdef dict _known
    @cython.locals(other=Definitions)
    cpdef Definitions seen_by(self, int thread)
    cpdef PairLiterals literals(self, Gate gate, bint upper, bint ranked=*)
    @cython.locals(literals=PairLiterals)
    cpdef finish(self)

cdef bint _recurs(Gate gate) noexcept

@cython.final
cdef class PairLiterals:
    cdef Definitions definitions
    cdef Gate gate
    cdef readonly Matrix sure, possible
    cdef Matrix _into, _forbidden
    cdef PairLiterals _first, _last
    cdef dict _literals
    cdef list _operands
    cdef bint upper, ranked, _is_wired
    cpdef literal(self, int before, int after)
    @cython.locals(operand=PairLiterals)
    cdef list ways(self, int before, int after)
    cdef define(self, variable, list ways)
    cdef _ranked(self, premise, variable)
    @cython.locals(is_forbidden=bint)
    cdef _new_literal(self, int before, int after)
    cdef _variable(self, int before, int after)
    @cython.locals(is_subtracted=bint)
    cdef _wire(self)
    @cython.locals(known=bint)
    cdef list _through(self, PairLiterals first, PairLiterals last, int before, int after)
    cdef tuple _of_choices(self, int before, int after)
