cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.verify.flood cimport Flood

cdef int NOBODY

@cython.final
cdef class Ripple:
    cdef Flood flood
    cdef int taken, queued
    cdef long long next_tick
    cdef Stack parents
    cdef int[::1] shortcuts
    cdef int add_origin(self, int origin) except -1
    @cython.locals(event=int, state=int, far=int)
    cdef int next_reached(self, int horizon) except -2
    @cython.locals(last=int, entry=int)
    cdef void compress_path(self) noexcept
    cdef inline int _pair(self, int entry) noexcept
    @cython.locals(entry=int)
    cdef reset(self)
