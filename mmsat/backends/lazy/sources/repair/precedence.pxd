cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links
from mmsat.trace.columns cimport Trace

cdef int ACCESS, NO_SOURCE, NONE, READ, _OPEN

@cython.final
cdef class Precedence:
    cdef Trace trace
    cdef readonly int size, leaders
    cdef readonly bint cyclic
    cdef readonly int[::1] node, rank
    cdef grouping.Groups before, after
    cdef Stack sequence
    cdef int[::1] _own_writes(self, Links links)
    cdef _take(self, Graph graph)
    cpdef bint sort(self, int[::1] hint) except -1
    cdef int _visit(self, int node, Stack stack) except -1
