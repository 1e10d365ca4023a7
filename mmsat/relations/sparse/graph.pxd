cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.channels cimport Channels
from mmsat.relations.sparse.clocks cimport Clocks
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.network cimport Network
from mmsat.relations.sparse.paths cimport Paths
from mmsat.relations.sparse.reachability cimport Reachability
from mmsat.relations.sparse.visibility cimport Visibility

cdef int WRITE, NONE, LARGE, MAX_COPIED_EDGES
cdef object AS_IS, BY_LOCATION

@cython.final
cdef class Graph(Network):
    cdef Trace trace
    cdef Links links
    cdef Channels channels
    cdef dict known
    cdef readonly bint forwards, bare, grouped
    cdef Visibility visibility
    cdef readonly int first_shared_relay, first_source_relay
    cdef readonly unsigned long long own, other
    cdef int[::1] superseding, next_write
    cdef object horizons
    cdef list clocked
    cdef readonly list unconfirmed
    cdef _build(self, Blocks blocks, family, budget)
    cdef _link_writes(self)
    @cython.locals(graph=Reachability, clocks=Clocks)
    cdef _list_local_pairs(self, Blocks blocks, branch, family, budget)
    @cython.locals(by_time="int[::1]")
    cdef Reachability _reachability(self, Blocks blocks, branch)
    cdef _learn(self, branch, Clocks clocks, budget)
    @cython.locals(graph=Reachability, clocks=Clocks, locations=int, stops=bint)
    cdef bint _add_by_clocks(self, Blocks blocks, branch, Paths paths, budget) except -1
    cdef bint is_member(self, int event, int thread) noexcept nogil
    cdef list path(self, int first, list relays, int last)
    cdef int superseding_read(self, int event) noexcept
