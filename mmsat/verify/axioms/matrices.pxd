cimport cython
from mmsat cimport buffers

ctypedef unsigned long long word_t

cdef int NONE
cdef word_t _ONE
cdef int[::1] _exponents
cdef int _exponent

@cython.final
cdef class Matrices:
    cdef int size
    cdef Py_ssize_t width, area
    cdef word_t[::1] words

    cdef inline bint has(self, int matrix, unsigned first, unsigned second) noexcept
    cdef inline void add(self, int matrix, unsigned first, unsigned second) noexcept
    @cython.locals(row=Py_ssize_t, skipped=int, column=Py_ssize_t, word=word_t)
    cdef inline int successor(self, int matrix, int event, unsigned start) noexcept
    @cython.locals(event=int)
    cdef tuple first_pair(self, int matrix)
    cdef void clear(self, int into) noexcept
    @cython.locals(news=word_t)
    cdef bint absorb(self, int matrix, int other) noexcept
    cdef void unite(self, int into, int left, int right) noexcept
    cdef void intersect(self, int into, int left, int right) noexcept
    cdef void subtract(self, int into, int left, int right) noexcept
    @cython.locals(first=int, middle=int)
    cdef void compose(self, int into, int left, int right) noexcept
    @cython.locals(first=int, middle=int)
    cdef void close(self, int into, int body) noexcept
    @cython.locals(first=int, second=int)
    cdef void invert(self, int into, int body) noexcept
    @cython.locals(event=int)
    cdef void domain(self, int into, int body) noexcept
    @cython.locals(pattern=int, first=int, second=int)
    cdef void multiply(self, int into, int left, int right) noexcept
    cdef inline Py_ssize_t _row(self, int matrix, int event) noexcept
    cdef inline void _extend(self, Py_ssize_t row, Py_ssize_t other) noexcept
