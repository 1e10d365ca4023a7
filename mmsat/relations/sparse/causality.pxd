cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links

cdef int INITIAL, NO_SOURCE, NONE, WRITE, _FIRST_SLACK

@cython.final
cdef class Causality:
    cdef Trace trace
    cdef Links links
    cdef Stack firsts, pairs
    cdef bint stops
    cdef int slack
    cdef int[::1] sources, rank, previous, sessions, start, reads, locations, origins, writes, ranks
    cdef int[::1] clock, low, high, latest, opening, horizon
    @cython.locals(session=int, rank=int)
    cdef add_pairs(self, budget)
    @cython.locals(read=int, index=int, session=int, pair=int, known=int)
    cpdef bint confirms(self, int[::1] order, budget) except -1
    @cython.locals(waiting=Stack, root=int, awaited=int, event=int)
    cdef bint _sort(self) except -1
    cdef inline int _awaited_by(self, int event) noexcept
    cdef inline int _rank_of(self, int event) noexcept
    @cython.locals(count=int, rank=int, event=int)
    cdef _list_reads(self)
    @cython.locals(count=int, event=int, index=int)
    cdef _list_writes(self)
    @cython.locals(index=int, rank=int, read=int, seen=int, first_rank=int)
    cdef int _pass(self, int session, budget) except -1
    cdef inline void _take_writes(self, int rank) noexcept
    @cython.locals(low=int, high=int, middle=int)
    cdef int _add_pair(self, int read, int seen) except -1
