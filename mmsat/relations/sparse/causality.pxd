cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links

cdef int NO_SOURCE, NONE, WRITE

@cython.final
cdef class Causality:
    cdef Trace trace
    cdef Links links
    cdef Stack firsts
    cdef int[::1] sources, rank, previous, sessions, start, reads, locations, origins, writes, ranks
    cdef int[::1] clock, low, high, latest
    @cython.locals(session=int)
    cdef add_pairs(self, Stack pairs, budget)
    @cython.locals(waiting=Stack, root=int, awaited=int, event=int)
    cdef bint _sort(self) except -1
    cdef inline int _awaited_by(self, int event) noexcept
    cdef inline int _rank_of(self, int event) noexcept
    @cython.locals(count=int, rank=int, event=int)
    cdef _list_reads(self)
    @cython.locals(count=int, event=int, index=int)
    cdef int[::1] _list_writes(self)
    @cython.locals(index=int, rank=int, read=int, seen=int, first_rank=int)
    cdef int _pass(self, int session, int begin, int end, Stack pairs) except -1
    cdef inline void _take_writes(self, int rank) noexcept
    @cython.locals(low=int, high=int, middle=int)
    cdef int _add_pair(self, int read, int seen, Stack pairs) except -1
