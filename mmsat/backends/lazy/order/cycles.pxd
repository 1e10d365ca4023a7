cimport cython
from mmsat.buffers cimport Stack

cdef int NONE

@cython.final
cdef class Cycles:
    cdef Stack links, starts, schedules
    cdef int begin(self, int schedule) except -1 nogil
    cdef int link(self, int node, int cause) except -1 nogil
    cdef int add_final(self, int head) except -1
    cdef bint is_about_a_final(self, int clause) noexcept
    @cython.locals(index=int)
    cdef tuple nodes_and_causes(self, int clause)
