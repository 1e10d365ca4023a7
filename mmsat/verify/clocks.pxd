cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution

cdef int ACCESS, NOBODY

@cython.final
cdef class Clock:
    cdef Execution execution
    cdef int[::1] track, limits, first_here, next_here, latest
    @cython.locals(event=int)
    cdef restart(self, int thread)
    @cython.locals(changed=bint)
    cdef bint advance_to(self, int access) noexcept
    cdef inline int _following(self, int access) noexcept
