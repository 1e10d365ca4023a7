cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.network cimport Network
from mmsat.relations.sparse.paths cimport Paths

cdef int ACCESS, NONE

@cython.final
cdef class Reachability:
    cdef Trace trace
    cdef Blocks blocks
    cdef readonly Edges pairs
    cdef Network network
    cdef grouping.Groups after
    cdef int[::1] origins, exits, order, place, superseding
    cdef int size, looping
    cdef bint transitive
    cdef _build(self, Paths paths, branch)
    cdef int[::1] _entries(self)
    @cython.locals(taken=int, count=int, turn=int)
    cdef _sort(self, Edges edges, int[::1] by_time)
    cdef int _access_on_a_cycle(self, Edges edges, int[::1] waits) except -1
    cpdef list events_between(self, int first, int last)
    @cython.locals(node=int, event=int, reader=int, is_start=bint)
    cdef list _nodes_from(self, int origin, int goal)
