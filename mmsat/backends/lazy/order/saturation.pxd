cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order cimport guess
from mmsat.backends.lazy.order.precedence cimport Precedence
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links

cdef int INITIAL, NO_SOURCE, NONE, WRITE, _ROUNDS, _FEW, _TRIES, _IDLE, _EDGES

@cython.final
cdef class Saturation:
    cdef Trace trace
    cdef Precedence graph
    cdef Stack chosen
    cdef int snapshots
    cdef int[::1] sources, node, opening, start, writes, written, slot
    @cython.locals(event=int, first=int, count=int, is_later=bint)
    cdef _build(self, Links links)
    cpdef int[::1] times(self, budget)
    @cython.locals(index=int)
    cdef _add_forced_edges(self)
    @cython.locals(index=int, writes=Stack)
    cdef _list_writes(self, int[::1] events)
    @cython.locals(slot=int, added=int, idle=int, is_forced=bint)
    cdef int _put_before(self, int source, int read) except -1
    @cython.locals(slot=int, added=int, idle=int, is_forced=bint)
    cdef int _put_after(self, int origin, int first, int event, int[::1] targets) except -1
    cdef bint _is_implied(self, int node, bint is_earlier) noexcept
