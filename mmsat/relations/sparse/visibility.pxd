cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.causality cimport Causality
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links

cdef int INITIAL, NO_SOURCE, NONE, WRITE, _LONG

@cython.final
cdef class Visibility:
    cdef Trace trace
    cdef Links links
    cdef int[::1] sources
    cdef bint by_session, by_sources, transitive
    cdef Stack pairs
    cdef list stopped
    cdef dict long
    @cython.locals(read=int, causality=Causality)
    cdef find_pairs(self, budget)
    @cython.locals(pair=int)
    cdef add_edges(self, Edges edges)
    cdef inline int _see(self, int write, int read) except -1
    @cython.locals(reads=Stack, first=int, event=int, index=int)
    cdef _see_sources(self)
    cdef inline int _next_member(self, int event) noexcept
    @cython.locals(_=int, event=int, read=int)
    cdef inline int _see_group(self, int first, Stack reads, int[::1] last_read) except -1
    cdef int _see_long_group(self, int first, Stack reads) except -1
    cdef list _members(self, int event)
    @cython.locals(pair=int)
    cpdef list path(self, int write, int later)
