cimport cython

cdef int _CLAUSES_PER_TICK

@cython.final
cdef class Clauses:
    cdef readonly object budget
    cdef readonly list stated
    cdef list _meanings
