cimport cython
from mmsat cimport buffers
from mmsat.formats.draft cimport Draft
from mmsat.trace.columns cimport Trace

cdef int NONE, READ, UNCERTAIN, WRITE

@cython.locals(nil="long long")
cdef int refuse_if_in_doubt(Draft draft, Trace trace) except -1
cdef list _blank_values(Draft draft)
@cython.locals(stamped=bint, kept=bint, only_own=bint, location=int, write=int)
cdef int _read_too_early(Trace trace, long long value) except -2
cdef bint _surely_reads(Trace trace, int event, long long value) except -1
