cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack

cdef unsigned char[::1] more_octets(unsigned char[::1] array, Py_ssize_t used, Py_ssize_t capacity)
cdef int[::1] more_ints(int[::1] array, Py_ssize_t used, Py_ssize_t capacity)
cdef long long[::1] more_longs(long long[::1] array, Py_ssize_t used, Py_ssize_t capacity)
cdef int extend(Stack stack, int size, int fill) except -1
@cython.locals(twin=Stack)
cdef Stack copy_stack(Stack stack)
cdef plain_data(buffer, str code)

@cython.final
cdef class Rows:
    cdef long long[::1] items
    cdef Py_ssize_t size
    cdef int push(self, long long item) except -1
    @cython.locals(twin=Rows)
    cdef Rows copy(self)
    cdef data(self)
