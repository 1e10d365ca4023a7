cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, INITIAL, NO_SOURCE, NONE, READ, WRITE

@cython.locals(part=Trace)
cpdef Trace select(Trace trace, events, relaxed=*, finals=*)
@cython.locals(part=Trace)
cpdef Trace subset(Trace trace, int[::1] kept, relaxed)
@cython.locals(kept=buffers.Stack, event="long long")
cdef int[::1] _ascending(events, int size)
@cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
cdef int position(int[::1] kept, int event, int size) noexcept
@cython.locals(event=int, first=int, grouped=bint)
cdef int _keep_groups(Trace trace, int[::1] kept, Trace part) except -1
cdef int _keep_aborted(Trace trace, int[::1] kept, Trace part) except -1
@cython.locals(source=int, at=int)
cdef int _kept_source(Trace trace, int[::1] kept, int event) noexcept
@cython.locals(source=int, whole=int, pinned=bint)
cdef int _keep_pins(Trace trace, int[::1] kept, Trace part) except -1
@cython.locals(part=Trace)
cpdef Trace repeat(Trace trace, int[::1] kept)
@cython.locals(low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
cpdef int first_dependency(Trace trace, int event) noexcept
@cython.locals(rows=buffers.Stack, reads=buffers.Stack, events=buffers.Stack, event=int)
cdef int _keep_dependencies(Trace trace, int[::1] kept, Trace part) except -1
cdef unsigned char[::1] octets_at(unsigned char[::1] column, int[::1] kept)
cpdef long long[::1] longs_at(long long[::1] column, int[::1] kept)
