cimport cython
from mmsat cimport buffers
from mmsat.relations.sparse cimport grouping
from mmsat.trace.columns cimport Trace

cdef int NO_SOURCE, NONE, READ

@cython.final
cdef class Carrier:
    cdef Trace trace
    cdef int[::1] first, last, counterpart
    @cython.locals(e=int)
    cpdef list events(self, list events)
    cpdef int[::1] sources(self, int[::1] sources)
    @cython.locals(events=buffers.Stack, keys=buffers.Stack)
    cpdef int[::1] order(self, int[::1] order)

cdef int[::1] _by_origin(int[::1] origins, int size, bint last)
@cython.locals(own="unsigned long long", other="unsigned long long", thread=int, event=int)
cpdef int[::1] view_of(Trace trace, int[::1] order, view)
