cimport cython
from mmsat.backends.lazy.order.formula cimport Formula

cdef int NONE

@cython.final
cdef class Reassignment:
    cdef Formula formula
    cdef dict numbers
    cdef list present
    cdef set freed, clauses
    cdef list _take(self, clauses)
    @cython.locals(literal=int)
    cdef list _translate(self, int clause)

@cython.locals(literal=int)
cpdef set with_reasons(Formula formula, list clauses)
