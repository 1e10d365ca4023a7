cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links

cdef int DIFFERS, INITIAL, NO_SOURCE, NONE, READ, WRITE
cdef long long _UNLIKELY, _IMPOSSIBLE

@cython.locals(forwarded=bint)
cpdef read_off(Trace trace, Links links, int[::1] order, bint forwarding, int[::1] sources)
@cython.locals(trace=Trace, location=int, value="long long")
cpdef bint explains(Candidates candidates, int[::1] order) except -1

@cython.final
cdef class Nearest:
    cdef Trace trace
    cdef Links links
    cdef Candidates candidates
    cdef readonly int[::1] times
    cdef int[::1] replaced, first_written
    cdef grouping.Groups by_value, by_location
    cdef _sort_writes(self)
    cpdef int[::1] guesses(self)
    cpdef list ranked(self, int read)
    @cython.locals(writes=grouping.Groups, key=int)
    cdef int[::1] _writes_for(self, int read)
    @cython.locals(low=int, high=int, best=int)
    cdef int _nearest(self, int read) except -3
    @cython.locals(unlikely=bint, distance=cython.longlong)
    cdef long long _distance(self, int read, int write) noexcept
