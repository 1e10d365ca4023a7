cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace
from mmsat.views cimport grouping
from mmsat.views.edges cimport Edges
from mmsat.views.links cimport Links
from mmsat.views.paths cimport Paths

cdef int ACCESS, NONE

@cython.final
cdef class Clocks:
    cdef Trace trace
    cdef Links links
    cdef Edges closure
    cdef grouping.Groups successors
    cdef int[::1] sources, clock, pending, latest, first_here, next_here
    cdef _prepare(self, strand)
    cdef add_edges(self, Edges edges, budget)
    @cython.locals(at=int)
    cdef _flood(self, int thread)
    cdef _mark_first_accesses(self, int thread, bint marked)
    @cython.locals(foreign=bint)
    cdef _add_news(self, Edges edges)
    @cython.locals(node=int)
    cpdef list events_between(self, int first, int last)
