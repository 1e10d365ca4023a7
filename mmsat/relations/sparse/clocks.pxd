cimport cython
from mmsat cimport buffers
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.closure cimport WholeClosure
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links

cdef int ACCESS, NONE

@cython.final
cdef class Clocks:
    cdef WholeClosure closure
    cdef grouping.Groups before
    cdef int[::1] thread, location, previous_here, next_here, first_here, clock, latest, nearest
    cdef _renumber(self, Links links)
    @cython.locals(at=int)
    cdef add_edges(self, Edges edges, budget)
    @cython.locals(at=int)
    cdef _wind(self, int thread)
    @cython.locals(at=int)
    cdef _add_news(self, Edges edges, int thread)
