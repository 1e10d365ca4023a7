cimport cython
from mmsat.formats cimport plain, rules
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft
from mmsat.formats.grammar cimport Grammar
from mmsat.formats.transcript cimport Copyist
from mmsat.trace.columns cimport Trace

@cython.final
cdef class Scanner:
    cdef object source
    cdef Cursor cursor
    cdef Copyist copyist
    cdef Py_ssize_t expected
    cdef bint first, in_bad_trace
    @cython.locals(grammar=Grammar, first=bint)
    cpdef next_trace(self)
    @cython.locals(cursor=Cursor, start=Py_ssize_t, line=int, states=bint)
    cdef int _read_block(self, Grammar grammar) except -1
    @cython.locals(trace=Trace, location=int)
    cdef Trace _finish(self, Grammar grammar)
    cdef bint _has_line(self) except -1
    cdef _give_up(self, error)
    @cython.locals(grammar=Grammar)
    cdef int _skip_trace(self) except -1
