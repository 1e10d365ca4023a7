cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.chains cimport Chains
from mmsat.backends.lazy.sources.machine cimport Machine
from mmsat.backends.lazy.sources.lookahead cimport Lookahead
from mmsat.buffers cimport Stack

cdef int NONE, JUMPING, DRIFT, GRADES

@cython.final
cdef class Ranking:
    cdef Machine machine
    cdef Chains chains
    cdef Lookahead lookahead
    cdef Stack paced, states, costs, spare_states, spare_costs
    cdef int[::1] goes_on, counts, sharing, crowding
    cdef long long gain, origin, switch_cost
    cdef double horizon, paced_events
    cdef int[::1] _after_waits(self, int[::1] times)
    cdef int _queue_jumps(self, int at) noexcept
    @cython.locals(same=bint)
    cdef inline bint _jumps(self, int wait, int other) noexcept
    cdef void clear(self) noexcept
    cdef void enter(self, int at, int switches)
    cdef long long _pace(self, int at) noexcept
    @cython.locals(share=double, drift=double, lead=double)
    cdef double _drift(self, int at) noexcept
    cdef inline int _placed(self, int at, int chain) noexcept
    cdef inline int _length(self, int chain) noexcept
    cdef void order(self)
    cdef void _sort(self)
