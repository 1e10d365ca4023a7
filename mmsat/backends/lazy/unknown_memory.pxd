cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.trace.columns cimport Trace

cdef int DIFFERS, NONE, READ

@cython.locals(candidates=Candidates, in_order=bint)
cdef long long[::1] _guesses(Trace trace)

@cython.final
cdef class _Cases:
    cdef object decide
    cdef Trace trace
    cdef set unknown
    cdef list refuted
    @cython.locals(location=int)
    cdef set _values_of_use(self, int location)
