cimport cython

@cython.final
@cython.trashcan(True)
cdef class Term:
    cdef readonly object function, left, right

cpdef extended(value, bits, sign=*)
cdef bint _changes_nothing(function, Term left, right) except -1
cpdef apply(function, left, right)
