cimport cython

cdef Py_ssize_t _SLAB_ITEMS, _SMALL_ITEMS

@cython.final
cdef class _Slabs:
    cdef Py_ssize_t bytes_used, ints_used, longs_used
    cdef unsigned char[::1] bytes
    cdef int[::1] ints
    cdef long long[::1] longs

cdef _Slabs _slabs

cpdef unsigned char[::1] octets(Py_ssize_t count)
cpdef long long[::1] longs(Py_ssize_t count)
@cython.locals(fresh="int[::1]", index=Py_ssize_t)
cpdef int[::1] ints(Py_ssize_t count, int fill)
cdef void refill(int[::1] array, int fill) noexcept nogil
cdef void clear(unsigned char[::1] array) noexcept nogil
cdef int load(unsigned char[::1] array, bytes data) except -1
cpdef int[::1] copy(int[::1] array)
cpdef int[::1] gather(int[::1] column, int[::1] indices)
@cython.locals(index=int)
cpdef int[::1] ints_of(values)

@cython.final
cdef class Stack:
    cdef readonly int[::1] items
    cdef public int size
    cdef int push(self, int value) except -1 nogil
    cdef int pop(self) noexcept nogil
    cpdef int[::1] used(self)
    cdef int grow(self) except -1 with gil
