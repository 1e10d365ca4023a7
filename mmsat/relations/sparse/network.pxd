cimport cython
from mmsat cimport buffers
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.edges cimport Edges

cdef int INITIAL

cdef class Network:
    cdef readonly int size, event_count
    cdef readonly int[::1] start, before
    cdef int[::1] relay_events
    cdef list crossings
    @cython.final
    cdef take(self, Edges edges, list crossings)
    @cython.final
    cdef take_first_edges(self, Edges edges, list crossings)
    @cython.final
    cdef int event_at(self, int node) noexcept nogil
    @cython.final
    @cython.locals(relay=int, previous=int, at=int)
    cdef list turns(self, int first, list relays, int last)
    @cython.final
    cdef bint _turns_at(self, int relay, int previous) noexcept
