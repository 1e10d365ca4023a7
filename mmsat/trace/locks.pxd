cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef int DIFFERS, NONE, READ, UNCERTAIN, WRITE

@cython.final
cdef class Locks:
    cdef readonly int[::1] sections, partner
    @cython.locals(takes=bint, gives=bint, frees_unheld=bint, takes_blindly=bint, acquire=int)
    cdef _pair(self, Trace trace, long long[::1] free, int[::1] own_write)
