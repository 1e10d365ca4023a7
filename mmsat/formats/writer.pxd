cimport cython
from mmsat.trace cimport parts
from mmsat.trace.columns cimport Trace

cdef int ACCESS, FENCE, INITIAL, NOTIFY, READ, SORT, UNCERTAIN, WAIT_BITS, WRITE
cdef long long NO_BEGIN, NO_END

cpdef str value_text(Trace trace, value, bint named=*)
cpdef str event_text(Trace trace, int event)
cpdef str operation_text(Trace trace, int event)
@cython.locals(sort=int, row=int)
cpdef dict words_of(Trace trace, int event, paired)
cdef str _words_text(Trace trace, int event, bint named, paired)
cdef str _label(Trace trace, int read, bint named)
cdef str _operation(Trace trace, int event, bint named)
cdef str _operator_text(Trace trace, int event, bint named)
cdef str _event_line(Trace trace, int event, str operation)
