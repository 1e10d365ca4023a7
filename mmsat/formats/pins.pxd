cimport cython
from mmsat cimport buffers
from mmsat.formats.draft cimport Draft
from mmsat.trace cimport transactions
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE

@cython.locals(at=Py_ssize_t, role="unsigned char[::1]", fault=str)
cpdef int attach(Draft draft, Trace trace) except -1
@cython.locals(value="long long")
cdef str _fault(Trace trace, int source, int event)
cdef int _refuse_cycles(Draft draft, Trace trace, dict followers) except -1
