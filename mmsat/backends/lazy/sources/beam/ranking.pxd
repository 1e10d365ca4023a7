cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.beam.chains cimport Chains
from mmsat.backends.lazy.sources.beam.lookahead cimport Lookahead
from mmsat.backends.lazy.sources.beam.machine cimport Machine
from mmsat.backends.lazy.sources.beam.pace cimport Pace
from mmsat.buffers cimport Stack

cdef int GRADES

@cython.final
cdef class Ranking:
    cdef Machine machine
    cdef Chains chains
    cdef Lookahead lookahead
    cdef Pace pace
    cdef Stack states, costs, spare_states, spare_costs
    cdef int[::1] counts, sharing, crowding
    cdef long long origin, switch_cost
    cdef vary(self)
    cdef void clear(self) noexcept
    @cython.locals(cost="long long")
    cdef void enter(self, int at, int switches)
    cdef void order(self)
    cdef void _sort(self)
