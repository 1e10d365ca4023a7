cimport cython
from mmsat cimport buffers
from mmsat.formats cimport names, rules
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft
from mmsat.formats.numbering cimport Numbering

cdef int ACCESS, FENCE, READ, WRITE, _NONE
cdef int _LOAD, _RESERVE, _STORE, _CONDITIONAL, _SWAP, _FENCE, _RESPONSE, _FENCE_RESPONSE
cdef long long NO_END, _FENCE_TAG, _REQUEST_ENDING, _RESPONSE_ENDING
cdef dict _COMMANDS

@cython.final
cdef class _Log:
    cdef object source
    cdef Cursor cursor
    cdef Draft draft
    cdef buffers.Stack commands, waiting
    cdef Numbering tags
    cdef dict reserved, reserves
    cdef int _read_line(self) except -1
    @cython.locals(text=bytes, at=Py_ssize_t, ending="long long")
    cdef bint _starts_usually(self) except -1
    @cython.locals(text=bytes, start=Py_ssize_t, end=Py_ssize_t, has_colon=bint)
    cdef bint _find_start(self) except -1
    @cython.locals(command=int, fence=bint, loads=bint, value="long long", location=int)
    cdef int _command(self, int thread) except -1
    cdef long long _count(self, int mark, long long largest) except? 123456789
    cdef int _tag(self, int thread, long long tag) except -1
    cdef int _request(self, int command, int thread, int location, long long value, long long cycle) except -1
    cdef int _answer(self, int tag, long long value, long long cycle) except -1
    cdef int _succeed(self, int conditional, int reserve) except -1
    @cython.locals(row=int, first=int)
    cdef int _infer_conditionals(self) except -1
    cdef _happened(self)
