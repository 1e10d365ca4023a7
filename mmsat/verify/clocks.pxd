cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.graphs cimport SortedGraph

cdef int ACCESS, NOBODY

@cython.final
cdef class Clock:
    cdef Execution execution
    cdef SortedGraph graph
    cdef int thread
    cdef int[::1] track, mark, first_here, next_here, latest
    cdef wind(self, int thread)
    @cython.locals(event=int, counts=bint)
    cdef restart(self, unsigned long long sorts)
    cdef int first_not_before(self, int access) noexcept
