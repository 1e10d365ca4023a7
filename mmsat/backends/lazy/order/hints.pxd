cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping, stamps

cdef long long NO_BEGIN, NO_END
cdef int _CLOSE, _SHARE

@cython.locals(limit="long long")
cpdef int[::1] hinted_times(Trace trace, int[::1] sources)
@cython.locals(total="long long", read=int, source=int)
cdef long long _disorder(int[::1] times, int[::1] sources, long long limit) noexcept
@cython.locals(event=int, place=int)
cpdef int[::1] places_by_stamps(Trace trace)
cpdef int[::1] places_in(int[::1] order, int size)
