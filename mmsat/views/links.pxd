cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace
from mmsat.views cimport grouping

cdef int ACCESS, SORT, WRITE

@cython.final
cdef class Links:
    cdef readonly grouping.Groups threads
    cdef readonly int[::1] previous, previous_here, own_write
    cdef readonly int sorts
    cdef _link(self, Trace trace)
