cimport cython
from mmsat cimport buffers

@cython.final
cdef class Waits:
    cdef int[::1] nodes, entries, edges, causes, readers
