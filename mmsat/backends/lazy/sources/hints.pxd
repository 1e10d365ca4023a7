cimport cython
from mmsat cimport buffers
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links
from mmsat.trace.columns cimport Trace

cdef int NONE, WOKEN, _SLEEP

@cython.locals(switches=int)
cpdef bint is_interleaved(Trace trace)
cpdef int[::1] by_times(Trace trace, Links links, int[::1] times)
@cython.locals(since=int, until=int, first=int, share=double)
cpdef int[::1] between_anchors(Trace trace, Links links, int[::1] sources, int[::1] places)
