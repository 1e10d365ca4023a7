cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits
from mmsat.formats.numbering cimport Numbering

cdef unsigned long long _LARGEST, _ALL_BITS
cdef int _LONGEST_KEYWORD, _byte
cdef unsigned char[::1] _digits, _letters

@cython.locals(cursor=Cursor)
cpdef long long keyword(str spelling) except -1

@cython.final
cdef class Cursor:
    cdef object file
    cdef bytes text
    cdef int line
    cdef Py_ssize_t at, line_start, start, end
    cdef long long keyword, magnitude
    cdef bint hexadecimal, negative
    cdef int load(self, bytes text) except -1
    cdef bint begin_line(self) except -1
    @cython.locals(at=Py_ssize_t)
    cdef int skip_line(self) except -1
    cdef int end_line(self) except -1
    cdef bint at_end(self) except -1
    @cython.locals(at=Py_ssize_t, plain=bint)
    cdef int comment(self) except -1
    cdef int peek(self) except -1
    cdef bint take(self, int mark) except -1
    cdef bint take_pair(self, int first, int second) except -1
    cdef int expect(self, int mark) except -1
    cdef int expect_pair(self, int first, int second) except -1
    @cython.locals(at=Py_ssize_t, packed="unsigned long long", letter="unsigned char")
    cdef int word(self, str expected) except -1
    cdef bint word_is_number(self, Py_ssize_t start) except -1
    cdef int word_index(self, Numbering numbering) except -1
    cdef str name(self)
    @cython.locals(at=Py_ssize_t, letter=object)
    cdef int check_name(self) except -1
    cdef bint at_letter(self) except -1
    cdef bint at_number(self) except -1
    @cython.locals(at=Py_ssize_t)
    cdef long long number(self, str expected) except? 123456789
    cdef long long address(self) except? 123456789
    cdef error(self, str expected, Py_ssize_t at)
    cdef inline bint _has_hex_prefix(self, Py_ssize_t at) except -1
    cdef inline int _pass_number(self, Py_ssize_t start, unsigned int base, str expected) except -1
    @cython.locals(total="unsigned long long", digit="unsigned int")
    cdef inline Py_ssize_t _pass_digits(self, Py_ssize_t at, unsigned int base) except -1
    cdef int _rest(self, Py_ssize_t at) except -1
