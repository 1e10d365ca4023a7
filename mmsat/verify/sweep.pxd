cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.verify.flood cimport Flood

cdef int OWN

@cython.final
cdef class Sweep:
    cdef int stride, size
    cdef bint is_sorted
    cdef int[::1] tails, heads
    @cython.locals(heads=Stack, rest=int, head=int, row=int, nodes=Py_ssize_t)
    cdef tuple _list_edges(self, Flood flood)
    @cython.locals(node=int, taken=int, count=int)
    cpdef _sort(self, int[::1] first, Stack heads)
    cdef void spread(self, int[::1] marks) noexcept nogil
