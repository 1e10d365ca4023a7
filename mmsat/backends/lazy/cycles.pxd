cimport cython
from mmsat.buffers cimport Stack
from mmsat.views.graph cimport Graph

cdef int NONE

@cython.final
cdef class Cycles:
    cdef Stack links, starts, lanes
    cdef int begin(self, int lane) except -1 nogil
    cdef int link(self, int node, int cause) except -1 nogil
    @cython.locals(graph=Graph, index=int)
    cdef collect(self, int clause, list graphs, set events)
