cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.formats cimport growing
from mmsat.formats.draft cimport Draft
from mmsat.formats.jepsen.tape cimport Tape
from mmsat.formats.numbering cimport Numbering

cdef int LOADED, NIL_INDEX, INTEGER, NAME, INITIAL, NO_SOURCE, NONE, READ, _PLAIN, _BLOCK, _SHOWN

@cython.final
cdef class Lists:
    cdef Tape tape
    cdef Draft draft
    cdef Numbering others, blocks
    cdef Stack head, latest, events, code, following, reader, event, earlier, later, appends, appended
    cdef int[::1] pins, pin_lines
    cdef dict objections
    @cython.locals(tape=Tape, sort=int)
    cdef int element(self, int token) except -1
    cdef long long value(self, int code) noexcept
    cdef bint is_named(self, int code) noexcept
    @cython.locals(append=int, earlier=int)
    cdef int append(self, int write, int code, int first, bint aborted) except -1
    cdef int set_result(self, int read, int token, int length) except -1
    @cython.locals(tape=Tape, item=int, last=int, node=int, code=int)
    cdef int compare(self, int read, int token) except -1
    @cython.locals(location=int)
    cdef int settle(self) except -1
    @cython.locals(node=int, before=int, append=int, last=int)
    cdef int _pin(self, int location, unsigned char[::1] seen) except -1
    cdef str _objection(self, int append, int before, unsigned char[::1] seen)
    @cython.locals(draft=Draft, event=int, location=int)
    cdef int _refuse_registers(self) except -1
    @cython.locals(draft=Draft, named=bint)
    cdef bint _is_empty(self, int event) except -1
    cdef int _slot(self, long long location, int code) except -1
    cdef int _note(self, int event) except -1
    @cython.locals(draft=Draft)
    cdef int _let_read(self, int read, int code) except -1
    @cython.locals(name=bytes)
    cdef int _refute(self, int read, str shown, str objection) except -1
    cdef bint _goes_on(self, int node) noexcept
    @cython.locals(node=int)
    cdef str _list(self, int location, int end, int last, bint goes_on)
    cdef str _shown(self, int code)
