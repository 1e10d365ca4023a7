cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution

cdef int ACCESS, INITIAL, READ, SORT, WRITE
cdef object _NEXT, _NEXT_HERE, _READER, _NEWER, _RELEASED, _FIRST_BEGUN

@cython.final
cdef class Pairs:
    cdef int[::1] ends
    cdef Py_ssize_t count
    cdef void add(self, int tail, int head) noexcept nogil

@cython.locals(event=int)
cdef Pairs pairs_within(Execution execution, bytes events, int thread)
cdef Pairs pairs_of(Execution execution, link)
@cython.locals(event=int)
cdef void _neighbours(Pairs pairs, Execution execution, int kinds, int[::1] group, int groups)
@cython.locals(event=int, read=int, seen=int, newer=int, index=Py_ssize_t, neighbours=Py_ssize_t)
cdef void _redirect_to_newer(Pairs pairs, Execution execution)
@cython.locals(event=int)
cdef void _readers(Pairs pairs, Execution execution)
@cython.locals(event=int)
cdef void _released(Pairs pairs, Execution execution)
cdef void _begun(Pairs pairs, Execution execution, bint first)
