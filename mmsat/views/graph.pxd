cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace
from mmsat.views cimport grouping
from mmsat.views.blocks cimport Blocks
from mmsat.views.clocks cimport Clocks
from mmsat.views.closure cimport WholeClosure
from mmsat.views.edges cimport Edges
from mmsat.views.links cimport Links
from mmsat.views.paths cimport Paths

cdef int INITIAL, SORT, WRITE, NONE, LARGE
cdef object AS_IS, BY_LOCATION

@cython.final
cdef class Graph:
    cdef Trace trace
    cdef Links links
    cdef bint forwards
    cdef readonly int size, own, other, first_source_relay
    cdef readonly int[::1] start, before
    cdef int[::1] relay_events, superseding, next_write
    cdef list closures
    cdef _build(self, Links links, Blocks blocks, family, budget)
    cdef _link_writes(self, Links links)
    cdef bint _add_by_clocks(self, Links links, Paths paths, strand, budget) except -1
    cdef int event_at(self, int node) noexcept nogil
    cdef bint is_member(self, int event, int thread) noexcept nogil
    @cython.locals(relay=int, previous=int, gathers=bint, turns=bint)
    cdef list path(self, int first, list relays, int last)
    cdef int superseding_read(self, int event) noexcept
