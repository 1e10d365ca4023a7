cimport cython
from mmsat.formats cimport bits, names, rules, transactions
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft

cdef int FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WRITE, LOADED, OPERAND, RESERVED, STORED
cdef int DIFFERS, ABORTED, COMMITTED, UNLEARNED

cdef class Builder:
    cdef public long long line
    cdef Draft _draft
    cdef dict _threads, _locations
    cdef int _size
    @cython.locals(twin=Builder)
    cpdef Builder copy(self)
    cdef _finish(self, Draft draft, bint allow_empty)
    cdef int _next_line(self) except -1
    @cython.locals(first="long long", last="long long", mark=int, dependencies=list)
    @cython.locals(size=int, old=object, new=object)
    cdef int _add(self, int kind, thread, location, loaded, stored, begin, end, dict words) except -1
    @cython.locals(reserved=int)
    cdef int _mark(self, dict words) except -1
    cdef list _dependencies(self, dict words)
    cdef int _spell(self, int event, int operator, int width, long long operand, bint nil) except -1
    cdef int _end(self, thread, int outcome, end) except -1
    cdef tuple _statement(self, location, value, size)
    cdef long long _stamp(self, stamp, long long absent) except? 123456789
    cdef int _thread(self, thread) except -1
    cdef int _location(self, location, size) except -1
    @cython.locals(cursor=Cursor, found=int)
    cdef int _named(self, name, bint is_thread) except -1
    cdef _sized_value(self, value, int size)
    cdef long long _value(self, value) except? 123456789
    cdef _integer(self, given, str expected, low, high)
    cdef int _width(self, width) except -1
    cdef int _choice(self, word, dict choices) except -1
    cdef _error(self, found, expected)

cdef int _reading(value) except -1
cdef int _writing(int kind, bint maybe) noexcept
