cimport cython
from mmsat cimport buffers

cdef unsigned long long _ALL_BITS
cdef long long _LARGEST_DECIMAL
cdef int F0, NONE, _LOWER_CASE, _NO_DIGIT, _byte
cdef unsigned char[::1] _digits

@cython.final
cdef class Scanner:
    cdef object file
    cdef bytes text
    cdef bint cut_off
    cdef Py_ssize_t at, line_start
    cdef long long hart
    cdef unsigned long long number, pc, word, written, value, read_address, write_address, stored
    cdef int line, digits, xlen, value_digits, translation, reads, writes, stored_digits
    cdef int load(self, bytes text, bint cut_off) except -1
    cdef bint scan(self) except -1
    cdef inline int _instruction(self) except -1
    @cython.locals(letter=int)
    cdef inline int _effect(self) except -1
    @cython.locals(bit="unsigned long long")
    cdef inline int _register(self, int first) except -1
    cdef int _csr(self) except -1
    cdef inline int _access(self) except -1
    cdef bint _skip_debugging(self) except -1
    @cython.locals(at=Py_ssize_t, plain=bint)
    cdef bint _skip(self) except -1
    @cython.locals(first=Py_ssize_t, at=Py_ssize_t, total="unsigned long long", digit="unsigned char")
    cdef inline int _hexadecimal(self, str expected) except -1
    @cython.locals(at=Py_ssize_t, total="long long", digit="unsigned char")
    cdef inline long long _decimal(self, str expected) except? 123456789
    cdef inline bint _take(self, bytes word, int length) except -1
    cdef inline int _expect(self, int mark) except -1
    cdef inline int _peek(self) except -1
    cdef inline int _rest(self, Py_ssize_t at) except -1
    cdef _error(self, str expected, Py_ssize_t at)
