cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links

cdef int CERTAIN, IDLE, OPTIONAL, WOKEN, WRITE, NONE, _OPEN, _TICK_WORK, _MAX_POOL

@cython.final
cdef class _Cover:
    cdef Trace trace
    cdef Graph graph
    cdef int thread, count, optional_count, work, clock_count, width
    cdef bint exact
    cdef unsigned char[::1] status
    cdef int[::1] last_wait, chains, first_need, unmet, clock, uses, pool
    cdef Stack met, needs, tails, stack, spare
    cdef int chain_at(self, int turn) noexcept
    cdef visit_all(self, budget)
    cdef bint _exists(self, int node) noexcept
    @cython.locals(after_wait=bint)
    cdef int _degree(self, int node) noexcept
    cdef int _predecessor(self, int node, int index) noexcept
    cdef _visit(self, int root, budget)
    cdef _finish(self, int node)
    cdef _append(self, int event, int clock)
    cdef _note_needs(self, int turn, int clock, int known)
    cdef int _best_chain(self, int event, int clock) except -1
    cdef int _new_chain(self) except -1
    cdef int _new_clock(self) except -1
    cdef void _join(self, int clock, int other) noexcept
    cdef _resize(self, Py_ssize_t clocks, int width)

@cython.final
cdef class Chains:
    cdef readonly int viewer, count, certain
    cdef readonly bint exact
    cdef readonly int[::1] start, event, chain, position, first_need, needs, last_wait
    cdef _cover(self, _Cover cover, budget)
    cdef _number(self, _Cover cover, int size)
    cdef _list_needs(self, _Cover cover)

cdef int[::1] _last_waits(Trace trace, Links links)
