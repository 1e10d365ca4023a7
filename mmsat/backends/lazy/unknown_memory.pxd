cimport cython
from mmsat cimport buffers
from mmsat.trace.written cimport FirstWrites
from mmsat.trace.columns cimport Trace

cdef int DIFFERS, NONE, READ, WRITE

@cython.locals(written=FirstWrites, in_order=bint, is_first=bint)
cdef long long[::1] _guesses(Trace trace)
@cython.locals(known=Trace, location=int)
cdef Trace _starting_with(Trace trace, long long[::1] guesses, dict fixed)
cdef set _values_of_use(Trace trace, int location)
