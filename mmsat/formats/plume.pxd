cimport cython
from mmsat.formats cimport names, plain, rules, transactions
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft
from mmsat.formats.growing cimport Rows
from mmsat.formats.numbering cimport Numbering

cdef int ABORTED, COMMITTED, READ, WRITE, _ABORTED
cdef long long NO_BEGIN, NO_END
cdef str _ACCESS

@cython.final
cdef class _Reader:
    cdef object source
    cdef Cursor cursor
    cdef Draft draft
    cdef Rows current
    cdef Numbering numbers, begun
    @cython.locals(cursor=Cursor, draft=Draft, thread=int)
    cpdef trace(self)
    @cython.locals(cursor=Cursor)
    cdef int _read_block(self) except -1
    @cython.locals(cursor=Cursor, text=bytes, at=Py_ssize_t, writes=int)
    @cython.locals(key="long long", value="long long", session="long long", number="long long")
    cdef int _read_plain_lines(self) except -1
    @cython.locals(cursor=Cursor)
    cdef int _read_line(self) except -1
    cdef long long _natural(self, str what) except? 123456789
    @cython.locals(draft=Draft, kind=int)
    cdef int _add(self, int writes, long long key, long long value, long long session, long long number) except -1
    @cython.locals(pair="long long")
    cdef int _begin(self, int thread, long long number) except -1
    cdef int _commit(self, int thread) except -1
