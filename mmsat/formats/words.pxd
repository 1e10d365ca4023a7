cimport cython
from mmsat.formats.cursor cimport Cursor, keyword
from mmsat.formats.draft cimport Draft
from mmsat.formats.labels cimport Labels
from mmsat.formats.numbering cimport Numbering

cdef int FENCE, RESERVED, R_R
cdef long long _RESERVED
cdef str _SIDE, _AFTER_ACCESS, _AFTER_FENCE
cdef Numbering _dependencies, _sides
cdef dict _short_marks

@cython.locals(dependency=int, start=Py_ssize_t)
cdef int read_word(Cursor cursor, Draft draft, Labels labels, int event) except -1
@cython.locals(before=int, after=int)
cdef int _mark_of(Cursor cursor, bint on_fence) except -1
