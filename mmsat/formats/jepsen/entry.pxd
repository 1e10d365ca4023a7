cimport cython

cdef int ABSENT

@cython.final
cdef class Entry:
    cdef int whole, line, process, type, function, key, value, index, node, time
    cdef int clear(self, int whole, int line) except -1
