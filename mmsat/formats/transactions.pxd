cimport cython
from mmsat cimport buffers
from mmsat.formats cimport growing
from mmsat.formats.draft cimport Draft
from mmsat.formats.growing cimport Rows
from mmsat.trace.columns cimport Trace

cdef int MAX_EVENTS, DIFFERS, NONE, READ, UNCERTAIN, WRITE, COMMITTED, ABORTED, UNLEARNED
cdef int _THREAD, _START, _STOP, _OUTCOME, _BEGIN, _END, _LINE, _ROW
cdef long long NO_BEGIN, NO_END

cdef int begin(Draft draft, int thread, long long stamp) except -1
@cython.locals(row=int)
cdef int end(Draft draft, int thread, int outcome, long long stamp) except -1
@cython.locals(rows=Rows, event=int, thread=int, outcome=int, row=int, begun="long long", ended="long long")
cdef int enclose(Draft draft, const long long[::1] numbers, const long long[::1] aborted) except -1
@cython.locals(rows=Rows, row=int)
cdef int _add_row(Draft draft, int thread, int start, long long stamp) except -1
@cython.locals(rows=Rows)
cdef int _set_end(Draft draft, int row, int outcome, long long stamp) except -1

@cython.final
cdef class Grouper:
    cdef Draft draft
    cdef long long[::1] rows, ended
    cdef int[::1] row, first, idle, groups
    cdef unsigned char[::1] aborted
    cdef bint grouped
    @cython.locals(draft=Draft, row=int, event=int, thread=int)
    cdef int group(self) except -1
    cdef int describe(self, Trace trace) except -1
    @cython.locals(draft=Draft, row=int)
    cdef inline int _place(self, int event, int thread) except -1
    @cython.locals(row=int, empty=bint, idle=int)
    cdef int _leave(self, int thread, int line) except -1
    @cython.locals(before=int)
    cdef int _pass(self, int thread, long long begun, long long ended, int idle) except -1
    cdef _out_of_turn(self, int row, str expected)
    cdef inline bint _is_stamped(self, int row) noexcept
    cdef _misplaced(self, int event, str found, str expected)

cdef _differing(Draft draft, int row, str found)
cdef _unfinished(Draft draft, int row, str found, int line)
