cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links

cdef int DIFFERS, INITIAL, NO_SOURCE, NONE, READ, WRITE
cdef long long _UNLIKELY

@cython.locals(forwarded=bint)
cpdef read_off(Trace trace, Links links, int[::1] order, bint forwarding, int[::1] sources)
@cython.locals(index=cython.longlong)
cpdef int[::1] times_in_step(Trace trace, Links links)
cpdef int[::1] times_in(int[::1] order, Links links)

@cython.final
cdef class Nearest:
    cdef Trace trace
    cdef Links links
    cdef Candidates candidates
    cdef readonly int[::1] times
    cdef int[::1] replaced, first_written
    cdef grouping.Groups writes
    cdef _sort_writes(self)
    cpdef int[::1] guesses(self)
    cpdef list ranked(self, int read)
    cdef int _nearest(self, int read) noexcept
    @cython.locals(unlikely=bint, distance=cython.longlong)
    cdef long long _distance(self, int read, int write) noexcept
