cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

@cython.locals(own="unsigned long long", other="unsigned long long", thread=int, event=int)
cdef int[::1] _cut(Trace trace, int[::1] order, view)
