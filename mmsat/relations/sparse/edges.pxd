cimport cython
from mmsat.buffers cimport Stack

cdef int MAX_EDGES, NONE

@cython.final
cdef class Edges:
    cdef int event_count
    cdef Stack sources, targets, relay_events
    cdef bint gated
    cdef int node_count(self) noexcept
    cdef int event_at(self, int node) noexcept
    cdef int relay(self, int event) except -1
    cdef int add(self, int source, int target) except -1
    cdef int relay_after(self, int node, int event) except -1
    cdef int relay_nowhere(self) except -1
    cdef int gate(self, int write) except -1
    cdef int junction(self, int first, int second) except -2
    cdef extend(self, Edges other)
    cdef int standing_at(self, int node, int event) except -1
