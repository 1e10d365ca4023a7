cimport cython
from mmsat.trace.columns cimport Trace

cdef int ACCESS

cpdef int access_start(Trace trace, int event) except -1
cpdef int access_end(Trace trace, int event) except -1
@cython.locals(item=int, found=set)
cpdef list whole_accesses(Trace trace, items)
@cython.locals(other=int)
cpdef list transaction_of(Trace trace, int event)
@cython.locals(alike=bint, same_thread=bint)
cdef bint _continues_an_access(Trace trace, int event) except -1
