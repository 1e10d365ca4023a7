from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, CERTAIN, NONE, WRITE

cpdef int overused_value(Trace trace, Candidates candidates, unsigned char[::1] status) except -2
cpdef lost_update(Trace trace, Candidates candidates, unsigned char[::1] status, int value)
