cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace

cdef int SORT

@cython.locals(own=int, other=int, thread=int, event=int)
cdef int[::1] _cut(Trace trace, int[::1] order, view)
