cimport cython
from mmsat.formats cimport names, transactions, words
from mmsat.formats.cursor cimport Cursor, keyword
from mmsat.formats.draft cimport Draft
from mmsat.formats.labels cimport Labels
from mmsat.formats.numbering cimport Numbering

cdef int BLOCKED, DIFFERS, FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE, CMPXCHG
cdef int LOADED, NIL_INDEX, OPERAND, STORED, NONE, ABORTED, COMMITTED, UNLEARNED
cdef long long NO_BEGIN, NO_END
cdef long long _CHECK, _INIT, _FINAL, _MAYBE, _NIL, _SYNC, _FENCE, _MFENCE, _WAIT, _WAIT32, _WAIT64
cdef long long _NOTIFY, _OK, _NOT_EQUAL, _TIMED_OUT, _BLOCKED, _BEGIN, _COMMIT, _ABORT
cdef Numbering _operators

@cython.final
cdef class Grammar:
    cdef Cursor cursor
    cdef Draft draft
    cdef Labels labels
    cdef dict shared
    cdef list start_as_nil
    cdef bint stated, ended, in_row
    cdef int named_fields, size
    cdef int read_line(self) except -1
    cdef int skip_line(self) except -1
    cdef int _statement(self) except -1
    @cython.locals(start=Py_ssize_t, body=Py_ssize_t, event=int)
    cdef int _events(self, int thread) except -1
    cdef int _pin(self) except -1
    cdef Labels _labels(self)
    cdef int _event(self, int thread) except -2
    @cython.locals(labelled=bint)
    cdef int _operation(self, int thread, bint uncertain) except -2
    cdef int _boundary(self, int thread, long long word, bint uncertain) except -2
    cdef int _label(self) except -1
    cdef int _access(self, int thread) except -1
    @cython.locals(letter=int, alone=bint, field=int, value="long long")
    cdef int _textbook_access(self, int thread) except -1
    cdef long long _named_value(self, int field) except? 123456789
    @cython.locals(kind=int, loaded="long long")
    cdef int _read_modify_write(self, int thread, int closer) except -1
    cdef int _operator(self, int thread, int operator, int width) except -1
    @cython.locals(kind=int)
    cdef int _wait(self, int thread, int width) except -1
    cdef int _notify(self, int thread) except -1
    cdef int _location(self) except -1
    cdef long long _value(self, int field) except? 123456789
    cdef int _named_location(self) except -1
    cdef _stated_value(self)
    @cython.locals(sign=object)
    cdef _wide_number(self)
    cdef long long _stamp(self) except? 123456789
