cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace
from mmsat.views.edges cimport Edges
from mmsat.views.links cimport Links

cdef int NONE

cdef int[::1] after_in_real_time(Trace trace, Edges edges, int[::1] ports)
@cython.locals(at=int)
cdef int[::1] before_later_begins(Trace trace, Links links, Edges edges, int[::1] ports)
cdef int _count_begun_after(Trace trace, int[::1] records, int count, long long stamp) noexcept
cdef int[::1] _in_order(long long[::1] stamps)
