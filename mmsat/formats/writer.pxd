cimport cython
from mmsat.formats cimport wholes
from mmsat.trace.columns cimport Trace

cdef int ACCESS, FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WRITE

cpdef str value_text(Trace trace, value, bint named=*)
cpdef str event_text(Trace trace, int event)
cpdef str operation_text(Trace trace, int event)
@cython.locals(event=int)
cdef str _step_line(Trace trace, step, links)
cdef str _maybe(Trace trace, int event)
@cython.locals(event=int)
cdef str _operation(Trace trace, events, bint named)
cdef str _line(Trace trace, int event, str text, dict stamps)
cdef str _value(Trace trace, long long[::1] column, events, bint named)
