cimport cython
from mmsat.trace.columns cimport Trace

cdef int INITIAL, NO_SOURCE, NOTIFY, READ, WRITE

@cython.locals(event=int, row=int, kind=int, location=int, stamps=bint)
cpdef object shape_of(Trace trace, model)
cdef int _first(int[::1] column, int item) except -9
cdef int _first_writer(Trace trace, int location, long long value) except -9
