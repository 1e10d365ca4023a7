cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.clocks cimport Clocks
from mmsat.relations.sparse.closure cimport WholeClosure
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.paths cimport Paths

cdef int INITIAL, WRITE, NONE, LARGE
cdef object AS_IS, BY_LOCATION

@cython.final
cdef class Graph:
    cdef Trace trace
    cdef Links links
    cdef bint forwards
    cdef readonly int size, first_source_relay
    cdef readonly unsigned long long own, other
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
