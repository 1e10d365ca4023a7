cimport cython
from mmsat.formats cimport bits, names, rules
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft

cdef int FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WRITE, LOADED, OPERAND, RESERVED, STORED

cdef class Builder:
    cdef public long long line
    cdef Draft _draft
    cdef dict _threads, _locations
    cdef bint _built
    cdef int _begin(self) except -1
    @cython.locals(first="long long", last="long long", mark=int, dependencies=list)
    cdef int _add(self, int kind, thread, location, loaded, stored, begin, end, dict words) except -1
    @cython.locals(reserved=int)
    cdef int _mark(self, dict words) except -1
    cdef list _dependencies(self, dict words)
    cdef int _spell(self, int event, int operator, int width, long long operand, bint nil) except -1
    cdef _stated(self, value)
    cdef int _thread(self, thread) except -1
    cdef int _location(self, location) except -1
    @cython.locals(cursor=Cursor, found=int)
    cdef int _named(self, name, bint is_thread) except -1
    cdef long long _value(self, value) except? 123456789
    cdef _integer(self, given, str expected, low, high)
    cdef int _width(self, width) except -1
    cdef int _choice(self, word, dict choices) except -1
    cdef _error(self, found, expected)

cdef int _writing(int kind, bint maybe) noexcept
