cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.links cimport Links

cdef int NO_SOURCE, NONE, READ, RMW

@cython.final
cdef class Reservations:
    cdef int[::1] follows, holder
    cdef int broken, breaker
    cdef _hold_all(self, Trace trace, Links links)
    @cython.locals(before=int)
    cdef int _hold(self, Trace trace, Links links, int row) noexcept
