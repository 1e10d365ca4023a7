from mmsat cimport buffers

cdef unsigned char[::1] more_octets(unsigned char[::1] array, Py_ssize_t used, Py_ssize_t capacity)
cdef int[::1] more_ints(int[::1] array, Py_ssize_t used, Py_ssize_t capacity)
cdef long long[::1] more_longs(long long[::1] array, Py_ssize_t used, Py_ssize_t capacity)
