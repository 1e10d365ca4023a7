cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.trace.written cimport FirstWrites

cdef int DIFFERS, FENCE, INITIAL, NONE, READ, UNCERTAIN, WRITE, _UNREAD, _ONE_CANDIDATE, _OPEN, _FIXED
cdef long long _SMALLEST

@cython.locals(free="long long")
cpdef long long unused_value(Trace trace) except? 0
cdef void _take(unsigned char[::1] taken, long long value) noexcept

@cython.final
cdef class Initials:
    cdef Trace trace
    cdef unsigned char[::1] state
    cdef long long[::1] value
    cdef FirstWrites writes
    @cython.locals(trace=Trace, left=bint, event=int, location=int)
    cdef int fix(self) except -1
    @cython.locals(trace=Trace, happened=bint)
    cdef int _note_read(self, int read) except -1
    @cython.locals(trace=Trace, location=int, suits=bint)
    cdef void _open_unless_suited(self, int read) noexcept
    cdef int _note(self, int location, long long value, bint happened) except -1
    cdef int _fix(self, int location, long long value) except -1
