cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, growing

cdef unsigned long long _ALL_BITS, _GOLDEN, _SEED
cdef int _SMALL

cdef unsigned long long _mix(unsigned long long key) noexcept
@cython.locals(digest="unsigned long long", group="unsigned long long", at=Py_ssize_t)
cdef long long _digest(bytes text, Py_ssize_t start, Py_ssize_t end) except? 123456789

@cython.final
cdef class Numbering:
    cdef int size
    cdef int shift
    cdef long long[::1] keys, ends
    cdef unsigned char[::1] letters
    cdef int[::1] slots, small
    @cython.locals(index=int, small=bint)
    cdef int of_number(self, long long number) except -1
    @cython.locals(slot=Py_ssize_t, index=int)
    cdef int find_number(self, long long number) except -2
    @cython.locals(index=int, at=Py_ssize_t, used=Py_ssize_t)
    cdef int of_word(self, bytes text, Py_ssize_t start, Py_ssize_t end) except -1
    @cython.locals(key="long long", slot=Py_ssize_t, index=int)
    cdef int find_word(self, bytes text, Py_ssize_t start, Py_ssize_t end) except -2
    @cython.locals(twin=Numbering)
    cdef Numbering copy(self)
    cdef bint is_number(self, int index) except -1
    cdef str word(self, int index)
    cdef words(self, first)
    @cython.locals(first=Py_ssize_t, at=Py_ssize_t)
    cdef bint _spells(self, int index, bytes text, Py_ssize_t start, Py_ssize_t end) except -1
    @cython.locals(index=int)
    cdef int _add(self, long long key, Py_ssize_t length) except -1
    @cython.locals(slot=Py_ssize_t)
    cdef void _place(self, int index) except *
    cdef int _grow(self) except -1
