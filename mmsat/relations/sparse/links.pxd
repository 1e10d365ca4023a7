cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping

cdef int ACCESS, WRITE

@cython.final
cdef class Links:
    cdef readonly grouping.Groups threads
    cdef readonly int[::1] previous, previous_here, own_write, around, last
    cdef _link(self, Trace trace)
    cdef void _close_rings(self, Trace trace) noexcept
