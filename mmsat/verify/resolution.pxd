cimport cython

@cython.locals(formula=_Formula)
cpdef check_contradiction(list clauses, resolve, budget)

@cython.final
cdef class _Formula:
    cdef list clauses, units
    cdef object containing
    cdef add(self, clause)
    cdef bint implies(self, clause) except -1
