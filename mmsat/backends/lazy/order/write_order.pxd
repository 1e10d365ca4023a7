cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack

cdef int UNDECIDED

@cython.final
cdef class WriteOrder:
    cdef Stack decided
    cdef int[::1] goals, displaced, _ranks, _following
    cdef int rank(self, int head) noexcept nogil
    cdef int following(self, int slot) noexcept nogil
    cdef int decide(self, int slot, int head, int goal) except -1 nogil
    cdef int undo(self, int rank) noexcept nogil
