cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace cimport parts, unknowns
from mmsat.trace.columns cimport Trace

cdef int DIFFERS, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE, HIDDEN, VISIBLE, BROKEN

@cython.locals(first=int, event=int)
cpdef unsigned char[::1] roles(Trace trace)
@cython.locals(broken=Stack, part=Trace, event=int)
cdef Trace reduced(Trace trace, Stack origins)
cdef int _group(Trace trace, int event) noexcept
@cython.locals(event=int)
cdef int[::1] _following(Trace trace)
@cython.locals(kind=int, location=int, own=int)
cdef int _role(Trace trace, int event, int[::1] written, unsigned char[::1] role) noexcept
@cython.locals(unused="long long", read=int)
cdef int _starve(Trace part, int[::1] reads) except -1
