cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.paths cimport Paths

cdef int ACCESS, INITIAL, NONE

@cython.final
cdef class WholeClosure:
    cdef Trace trace
    cdef Edges edges
    cdef Paths paths
    cdef grouping.Groups after
    cdef int[::1] sources, order
    cdef int size, looping
    cdef _sort(self)
    cdef int _access_on_a_cycle(self, int[::1] waits) except -1
    @cython.locals(node=int)
    cpdef list events_between(self, int first, int last)
