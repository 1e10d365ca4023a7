cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, growing
from mmsat.formats.cursor cimport keyword
from mmsat.formats.numbering cimport Numbering

cdef int ABSENT, JSON, NIL, INTEGER, NAME, UNREAD, SEQUENCE, MAP, SET, MAX_NESTING
cdef int LETTER, DIGIT, HASH, CARET, BLANK, NEWLINE, COMMENT, QUOTE, BACKSLASH, OPENER, CLOSER, END
cdef int _MOST_DIGITS, _LONGEST_WORD
cdef unsigned long long _LARGEST
cdef long long _NIL, _NULL, _TRUE, _FALSE

@cython.final
cdef class Tape:
    cdef object file
    cdef bint is_json
    cdef bytes classes, text
    cdef Py_ssize_t at, tag, first_column
    cdef int first_line, line, size
    cdef readonly unsigned char[::1] sort
    cdef readonly int[::1] start, end, after
    cdef readonly long long[::1] number
    cpdef int load(self, bytes text, int line, Py_ssize_t column) except -1
    @cython.locals(code=int)
    cdef inline int skip(self, int depth) except -1
    cpdef int read(self, int depth) except -1
    @cython.locals(token=int)
    cdef int read_here(self, int code, int depth) except -1
    cdef int closer(self) except -1
    cpdef int settle(self, int token) except -1
    @cython.locals(name=bytes)
    cdef int index(self, int token, Numbering numbering) except -1
    @cython.locals(name=bytes)
    cdef long long word(self, int token) except? 123456789
    cpdef str source(self, int token)
    cdef error(self, int token, str expected)
    cdef error_at(self, Py_ssize_t at, str reason)
    cdef Py_ssize_t column_at(self, Py_ssize_t at) except -1
    cdef unexpected(self, str expected)
    @cython.locals(token=int, closer=int, items=int, code=int)
    cdef int _collection(self, int sort, int depth) except -1
    cdef inline int _descend(self, int depth) except -1
    @cython.locals(at=Py_ssize_t, sort=int, byte="unsigned char")
    cdef inline int _string(self) except -1
    @cython.locals(negative=bint, padded=bint, at=Py_ssize_t, first=Py_ssize_t, total="unsigned long long")
    cdef inline int _integer(self, int token) except -1
    @cython.locals(start=Py_ssize_t, word="long long", is_boolean=bint)
    cdef inline int _atom(self, int code) except -1
    cdef inline Py_ssize_t _word_end(self, Py_ssize_t at) except -1
    @cython.locals(at=Py_ssize_t, depth=int)
    cdef Py_ssize_t _object_end(self, Py_ssize_t start) except -1
    @cython.locals(start=Py_ssize_t, second="unsigned char", size=int, tag=Py_ssize_t, is_tag=bint)
    cdef bint _skip_prefix(self, int depth) except -1
    @cython.locals(end=Py_ssize_t, usual=bint)
    cdef int _join_tag(self, int token) except -1
    cdef _ask_library(self, int token)
    cdef bytes _name(self, int token)
    @cython.locals(token=int)
    cdef inline int _add(self) except -1
    cdef int _grow(self) except -1

cdef bint _is_usual_escape(int letter) noexcept
cdef long long _word(bytes text, Py_ssize_t start, Py_ssize_t end) except? 123456789
@cython.locals(packed="long long", at=Py_ssize_t, letter=int)
cdef long long _letters(bytes text, Py_ssize_t start, Py_ssize_t end) except? 123456789
