cimport cython
from mmsat.trace.columns cimport Trace

cdef int ACCESS, FENCE, INITIAL, NOTIFY, READ, UNCERTAIN, WAIT_BITS, WRITE
cdef long long NO_BEGIN, NO_END

cpdef str value_text(Trace trace, value, bint named=*)
cpdef str event_text(Trace trace, int event)
cpdef str operation_text(Trace trace, int event, bint named=*)
cdef str _operator_text(Trace trace, int event, bint named)
cdef str _event_line(Trace trace, int event, str label, bint named)
