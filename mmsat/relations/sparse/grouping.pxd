cimport cython
from mmsat cimport buffers

@cython.final
cdef class Groups:
    cdef readonly int[::1] start, items

cpdef Groups group(int[::1] items, int[::1] keys, int key_count)
cpdef int[::1] indices(int count)
cpdef int[::1] sorted_by(int[::1] items, int[::1] column, int key_count)
