cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, initial, marks, values, widths
from mmsat.formats.draft cimport Draft
from mmsat.formats.transactions cimport Grouper
from mmsat.trace cimport unknowns
from mmsat.trace.columns cimport Trace

cdef int BLOCKED, DIFFERS, FENCE, UNCERTAIN, WRITE
cdef long long NO_END

@cython.locals(trace=Trace)
cdef Trace finish(Draft draft)
@cython.locals(trace=Trace, grouper=Grouper)
cdef Trace _shaped_trace(Draft draft, unsigned char[::1] widest, nil)
@cython.locals(trace=Trace)
cdef Trace _sized_trace(Draft draft, unsigned char[::1] widest, nil)
@cython.locals(trace=Trace)
cdef Trace _bare_trace(Draft draft)
@cython.locals(kinds="unsigned char", kind="unsigned char[::1]")
cdef int _kinds(Draft draft) except -1
@cython.locals(location=int, width=int, value="long long")
cdef int _set_initials(Draft draft, Trace trace, list narrowed) except -1
@cython.locals(location=int)
cdef int _set_finals(Draft draft, Trace trace, list narrowed) except -1
@cython.locals(unused="long long")
cdef int _number_unrecorded(Trace trace) except -1
cdef int _check_last_events(Draft draft) except -1
cdef int _check_uncertain(Draft draft, int event) except -1
