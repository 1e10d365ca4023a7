cimport cython

@cython.final
cdef class Gate:
    cdef readonly int operation, level
    cdef readonly bint is_set
    cdef readonly tuple operands
    cdef readonly object detail
