cimport cython
from mmsat.formats cimport wholes
from mmsat.trace cimport parts
from mmsat.trace.columns cimport Trace

cdef int ACCESS, FENCE, SORT, UNCERTAIN
cdef long long NO_BEGIN, NO_END

@cython.locals(first=int)
cdef _step(Trace trace, int event, dict last)
cdef bint _is_enclosed(Trace trace, int event, bint is_long) except -1
cdef _outcome(Trace trace, int event)
cpdef dict stamps(Trace trace, int event)
@cython.locals(start=int, stop=int, sort=int, row=int)
cpdef dict words_of(Trace trace, events, links)
cdef int _first(Trace trace, int event) except -2
