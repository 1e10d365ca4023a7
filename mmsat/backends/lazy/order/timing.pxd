cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links

cdef int NONE, _UNKNOWN, _READ_DELAY

cdef int[::1] estimate_times(Trace trace, Links links, Graph graph, bint late)
@cython.locals(queue=Stack, root=int, event=int, taken=int, end=int, lowest=int, index=int)
cdef int[::1] relative_times(Trace trace, Links links, Blocks blocks)
cdef int _reach(int event, int time, int[::1] times, Stack queue) except -1
@cython.locals(order=Stack, wanted=Stack, index=int)
cdef int[::1] causally(int[::1] events, Trace trace, Links links, int[::1] sources)
@cython.locals(height=int, highest=int, edge=int)
cdef _take_heights(Trace trace, Links links, Graph graph, int[::1] order, int[::1] times, bint late)
@cython.locals(root=int, edge=int, length=int, finished=int, top=int)
cdef int[::1] _depths(Trace trace, Links links, Graph graph, int[::1] order)
cdef int _predecessor(Trace trace, Links links, Graph graph, int node, int edge) noexcept
