cimport cython
from mmsat.formats.numbering cimport Numbering
from mmsat.trace.columns cimport Trace

cdef int DIFFERS, READ, UNCERTAIN, WRITE

@cython.locals(values=Numbering, pairs=Numbering)
cpdef int refuse_unwritten(Trace trace) except -1
cdef long long _pair(Numbering values, long long location, long long value) except? 123456789
