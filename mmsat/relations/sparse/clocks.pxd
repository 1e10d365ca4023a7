cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.reachability cimport Reachability

cdef int ACCESS, NONE, _FIRST_SLACK, _WORK_BETWEEN_TICKS

@cython.final
cdef class Clocks:
    cdef Reachability graph
    cdef Trace trace
    cdef int[::1] rank, place, tails, heads, clock
    cdef int[::1] event, thread, location, previous_here, next_here, exit, giver, latest, nearest
    cdef int[::1] first_here, first_edge, first, horizon, due
    cdef int slack, work
    @cython.locals(rank=int, lowest=int)
    cdef _find_spans(self)
    @cython.locals(total="long long")
    cpdef int passes(self) except -1
    @cython.locals(thread=int, pair=int, index=int)
    cpdef bint confirms_locations(self, int kept, int[::1] order, budget) except -1
    @cython.locals(pair=int, index=int, edge=int, count=int)
    cpdef bint confirms_paths(
        self, int kept, unsigned long long starts, unsigned long long ends, int[::1] order, budget
    ) except -1
    @cython.locals(rank=int, position=int)
    cdef int[::1] _horizons_between(self, int[::1] highest, int[::1] lowest, int count)
    @cython.locals(thread=int)
    cdef _move_horizons(self, int[::1] needed, budget)
    @cython.locals(first=int, end=int, rank=int)
    cdef _pass(self, int thread, budget)
    cdef _number_nodes(self)
    cdef _number_accesses(self, Links links)
    @cython.locals(rank=int)
    cdef add_pairs(self, budget)
    cdef _wind(self, int thread, int first, int end)
    @cython.locals(latest=int, known=int)
    cdef _add_news(self, int thread, int first, int end)
    cdef inline int _latest_up_to(self, int limit, int latest, int location) noexcept
    cdef inline int _add_unless_implied(self, int latest, int rank) except -1
