cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links

cdef int NONE

@cython.locals(height=int, highest=int, edge=int)
cdef int[::1] estimate_times(Trace trace, Links links, Graph graph, bint late)
@cython.locals(root=int, edge=int, length=int, finished=int, top=int)
cdef int[::1] _depths(Trace trace, Links links, Graph graph, int[::1] order)
cdef int _predecessor(Trace trace, Links links, Graph graph, int node, int edge) noexcept
