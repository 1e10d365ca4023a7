cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, initial, marks, values
from mmsat.formats.draft cimport Draft
from mmsat.trace.columns cimport Trace

cdef int BLOCKED, DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE
cdef long long NO_END

@cython.locals(trace=Trace)
cdef Trace finish(Draft draft)
@cython.locals(location=int, width=int, value="long long")
cdef int _set_initials(Draft draft, Trace trace, list narrowed) except -1
@cython.locals(location=int)
cdef int _set_finals(Draft draft, Trace trace, list narrowed) except -1
cdef int _check_last_events(Draft draft) except -1
cdef int _check_uncertain(Draft draft, int event) except -1
@cython.locals(at=Py_ssize_t)
cdef int _set_pins(Draft draft, Trace trace) except -1
@cython.locals(value="long long")
cdef str _pin_fault(Trace trace, int source, int read)
