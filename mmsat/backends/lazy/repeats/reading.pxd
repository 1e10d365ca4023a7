cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.trace cimport Trace
from mmsat.views cimport grouping
from mmsat.views.links cimport Links

cdef int INITIAL, NO_SOURCE, NONE, READ, WRITE
cdef long long _FAR

@cython.locals(forwarded=bint)
cpdef read_off(Trace trace, Links links, int[::1] order, bint forwarding, int[::1] sources)
@cython.locals(event=int)
cpdef list absent_from(int[::1] order, list events, int size)

@cython.final
cdef class Nearest:
    cdef Trace trace
    cdef Links links
    cdef Candidates candidates
    cdef int[::1] time
    cdef grouping.Groups writes
    @cython.locals(writes=buffers.Stack)
    cdef _sort_writes(self, int[::1] order)
    cpdef guess(self, int[::1] sources)
    cpdef list ranked(self, int read)
    cdef int _best(self, int read) noexcept
    @cython.locals(unlikely=bint, distance=cython.longlong)
    cdef long long _distance(self, int read, int write) noexcept
