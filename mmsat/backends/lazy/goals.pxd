cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace cimport Trace
from mmsat.views cimport grouping
from mmsat.views.blocks cimport Blocks
from mmsat.views.graph cimport Graph

cdef int ACCESS, WRITE, NONE

cpdef int[::1] writes_in_likely_order(Trace trace, Graph graph, Blocks blocks)
cdef int[::1] _estimate_times(Trace trace, Graph graph)
cdef int[::1] _depths(Trace trace, Graph graph, int[::1] order)
cdef int[::1] accesses_then(Trace trace, int[::1] events, int[::1] rest)
