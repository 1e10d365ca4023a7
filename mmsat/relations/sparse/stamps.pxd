cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links

cdef int NONE
cdef long long NO_BEGIN, NO_END
cdef unsigned long long _WORD

cdef int[::1] after_in_real_time(Trace trace, Edges edges, int[::1] ports)
@cython.locals(at=int)
cdef int[::1] before_later_begins(Trace trace, Links links, Edges edges, int[::1] ports)
cdef int _count_begun_after(Trace trace, int[::1] records, int count, long long stamp) noexcept
@cython.locals(low=cython.longlong, high=cython.longlong)
@cython.locals(origin=cython.ulonglong, span=cython.ulonglong, offset=cython.ulonglong, bits=int, shift=int)
cdef int[::1] in_order(long long[::1] stamps)
