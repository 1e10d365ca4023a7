cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.verify.execution cimport Execution
from mmsat.verify.links cimport Links

cdef int INITIAL_WRITE, NOBODY, OWN, _UNSEEN, _EVENTS_PER_TICK

@cython.final
cdef class SortedGraph:
    cdef int entries
    cdef bint loops
    cdef int[::1] exits
    cdef Stack tails, start
    cdef int node_count(self) noexcept nogil
    @cython.locals(highest=int)
    cdef void spread(self, int[::1] mark) noexcept nogil
    cdef inline int arriving(self, int[::1] mark, int event) noexcept nogil

@cython.final
cdef class Sorter:
    cdef Execution execution
    cdef Links links
    cdef SortedGraph graph
    cdef int thread, layers, exit
    cdef int[::1] first_wire, letter, tail, seen
    cdef const unsigned char[::1] sets
    cdef Stack open, first_found, found, calls
    @cython.locals(first=int, event=int)
    cdef SortedGraph sort(self)
    @cython.locals(place=int, wire=int, pair=int, earlier=int)
    cdef int _search(self, int event, int layer) except -1 nogil
    cdef inline int _first_pair(self, int wire, int event) noexcept nogil
    @cython.locals(is_event=bint, role=int, seen=int)
    cdef inline bint _follow(self, int state, int wire, int earlier) except -1 nogil
    cdef inline int _call(self, int event, int layer, int place, int wire, int pair) except -1 nogil
    cdef inline int _open(self, int event, int layer) except -1 nogil
    @cython.locals(joins=bint, node=int, index=int, place=int)
    cdef inline int _close(self, int bottom) except -1 nogil
