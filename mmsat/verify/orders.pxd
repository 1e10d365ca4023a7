cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution

cdef int NOBODY, OWN

@cython.final
cdef class LoadedOrder:
    cdef Execution execution
    cdef int size, thread
    cdef bint is_grouped
    cdef const int[::1] events
    cdef unsigned char[::1] role, kind, members, unplaced

    @cython.locals(index=int)
    cdef void load(self, events, bytes members, int thread)
    @cython.locals(index=int, event=int, previous=int, follows=bint)
    cdef void check_groups(self)
    cdef int[::1] positions(self)
    @cython.locals(index=int, event=int)
    cdef int _find_stranger(self) noexcept nogil
