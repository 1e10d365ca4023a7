cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef long long NO_BEGIN, NO_END

@cython.locals(event=int, runs=int)
cpdef bint is_grouped(Trace trace) except -1
@cython.locals(grouped=bint)
@cython.locals(
    event=int, thread=int, moment="long long", moments="long long[::1]", latest="long long[::1]"
)
cpdef long long[::1] moments_of(Trace trace)
@cython.locals(event=int, least="long long")
cpdef long long earliest(long long[::1] moments)
@cython.locals(event=int)
cpdef list before(long long[::1] moments, long long limit)
