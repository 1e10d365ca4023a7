cimport cython
from mmsat cimport buffers
from mmsat.formats cimport symbols
from mmsat.formats.draft cimport Draft
from mmsat.formats.growing cimport Rows
from mmsat.formats.jepsen.operations cimport Operation
from mmsat.formats.jepsen.tape cimport Tape
from mmsat.formats.numbering cimport Numbering
from mmsat.trace.columns cimport Trace

cdef int STORED, ABSENT, INTEGER, NIL, _LONGEST_TEXT
cdef long long NO_NOTE, _FIRST_TEXT

@cython.final
cdef class Notes:
    cdef Tape tape
    cdef Numbering texts
    cdef Rows notes, failures
    cdef buffers.Stack failed_names
    cdef bint noted
    @cython.locals(tape=Tape)
    cdef long long of(self, int token) except? 123456789
    cdef int add_events(self, int first, long long node, long long invoked, long long completed) except -1
    cdef int add_failure(self, Operation write, long long begin, int line) except -1
    @cython.locals(nil="long long", names=int, row=Py_ssize_t, value="long long")
    cdef wording(self, Draft draft, Trace trace, pin_lines, objections)
