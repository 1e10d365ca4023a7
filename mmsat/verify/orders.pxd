cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution

cdef int NOBODY, OWN

@cython.final
cdef class Order:
    cdef Execution execution
    cdef int size, thread
    cdef const int[::1] events
    cdef unsigned char[::1] role, unplaced

    @cython.locals(index=int)
    cdef void load(self, events, int members, int thread)
    @cython.locals(index=int, event=int)
    cdef int _find_stranger(self, int members) noexcept nogil
