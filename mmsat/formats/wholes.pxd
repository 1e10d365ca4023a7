cimport cython
from mmsat.trace.columns cimport Trace

@cython.locals(location=int, first=int, size=int)
cpdef events_of(Trace trace, int event)
cpdef str place(Trace trace, events)
cpdef str name(Trace trace, int location)
@cython.locals(location=int)
cpdef int width(Trace trace, events) except -1
cpdef bint is_atomic_anywhere(Trace trace, events) except -1
@cython.locals(event=int, bits=int, total=object, shift=object, item=object)
cpdef value(Trace trace, long long[::1] column, events)
@cython.locals(stop=int)
cdef _group(Trace trace, int event)
@cython.locals(first=int, event=int)
cdef bint _is_access(Trace trace, layout, events) except -1
@cython.locals(location=int)
cdef _address(Trace trace, layout, int event)
@cython.locals(event=int)
cdef _size(Trace trace, layout, events)
