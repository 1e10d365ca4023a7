cimport cython
from mmsat.buffers cimport Stack
from mmsat.formats cimport growing
from mmsat.formats.cursor cimport keyword
from mmsat.formats.draft cimport Draft
from mmsat.formats.growing cimport Rows
from mmsat.formats.jepsen cimport operations
from mmsat.formats.jepsen.entry cimport Entry
from mmsat.formats.jepsen.lists cimport Lists
from mmsat.formats.jepsen.operations cimport Operation, Operations
from mmsat.formats.jepsen.tape cimport Tape

cdef int LOADED, STORED, SEQUENCE, NONE, READ, WRITE, _APPEND, _LIST
cdef int _KIND, _LOCATION, _VALUE, _NAMED, _EXTERNAL, _ROW
cdef long long _APPEND_WORD

@cython.final
cdef class Steps:
    cdef Tape tape
    cdef Draft draft
    cdef Operations operations
    cdef Lists lists
    cdef Rows outcome
    cdef Operation scalar
    cdef Stack appended
    @cython.locals(tape=Tape)
    cdef bint is_one_access(self, int steps) except -1
    @cython.locals(tape=Tape, step=int, kind=int, row=int)
    cdef int read(self, Rows plan, Entry entry, bint has_results) except -1
    @cython.locals(outcome=Rows, step=int, row=int, field=int)
    cdef int complete(self, Rows call, Entry entry, int line) except -1
    @cython.locals(row=int)
    cdef int widen(self, Rows plan, Operation call, Entry entry) except -1
    cdef bint has_events(self, Rows plan, bint with_reads) noexcept
    @cython.locals(draft=Draft, lists=Lists, row=int, event=int, named="long long")
    cdef int add(self, Rows plan, int thread, bint with_reads, bint aborted) except -1
    @cython.locals(field=int)
    cdef int _read_value(self, Rows plan, int row, int token) except -1
    @cython.locals(row=int, read=int)
    cdef int _add_external_reads(self, Rows plan, int thread) except -1

cdef int _add_row(Rows plan, int kind, int location) except -1
@cython.locals(row=int)
cdef bint _has(Rows plan, int kind) noexcept
