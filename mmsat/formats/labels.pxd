cimport cython
from mmsat cimport buffers
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft
from mmsat.formats.numbering cimport Numbering

cdef int INITIAL, NO_SOURCE

@cython.final
cdef class Labels:
    cdef Numbering numbers
    cdef buffers.Stack events
    cdef int number(self, Cursor cursor) except -1
    cdef int define(self, Cursor cursor, Draft draft) except -1
    cdef int earlier(self, Cursor cursor) except -1
    @cython.locals(at=Py_ssize_t)
    cdef int resolve(self, Draft draft) except -1
    cdef int _event(self, int label, Draft draft, int line) except -1
