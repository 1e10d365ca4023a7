cimport cython
from mmsat.relations.dense cimport matrix, steps
from mmsat.relations.dense.execution cimport PartialExecution
from mmsat.relations.dense.gate cimport Gate
from mmsat.relations.dense.matrix cimport Matrix

cdef int STEP, SET, UNION, SEQUENCE, CLOSURE, INVERSE, INTERSECTION, DIFFERENCE, DOMAIN
cdef int FIXPOINT, UNKNOWN, EVENTS, SOURCES, THREAD, ORDER, UNKNOWNS, LEVELS, NONE, _QUICK
cdef object _EMPTY

@cython.final
cdef class Bounds:
    cdef readonly object circuit, budget
    cdef readonly PartialExecution execution
    cdef readonly int thread
    cdef readonly tuple scope
    cdef readonly list unknowns
    cdef list _values
    cpdef Bounds under(self, PartialExecution execution)
    cpdef Bounds seen_by(self, int thread)
    cpdef Matrix lower(self, term)
    cpdef Matrix upper(self, term)
    cpdef Gate gate(self, term)
    cpdef bint is_decided(self, Gate gate) except -1
    @cython.locals(values=dict, pairs=Matrix)
    cpdef Matrix value(self, Gate gate, bint upper)
    @cython.locals(grown=bint, unknowns=list)
    cpdef list stages(self, Gate fixpoint, bint upper)
    @cython.locals(negated=bint, holds=bint)
    cdef bint _fails(self, axiom, Gate gate) except -1
    @cython.locals(second=Gate)
    cdef Matrix _evaluate(self, Gate gate, bint upper)
    @cython.locals(values=dict)
    cdef Matrix _solve(self, Gate gate, bint upper)
    cdef Matrix _solved(self, Gate unknown, bint upper)
    @cython.locals(other=Bounds)
    cdef Bounds _without(self, int level)
