cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.beam.chains cimport Chains
from mmsat.backends.lazy.sources.beam.machine cimport Machine
from mmsat.buffers cimport Stack

cdef int NONE, DEMAND, DRIFT, URGE, ON_TIME
cdef double LATELY

@cython.final
cdef class Pace:
    cdef Machine machine
    cdef Chains chains
    cdef Stack paced
    cdef object random
    cdef int usual_gain, urge, now
    cdef bint lost
    cdef int[::1] gain, times, clock
    cdef double[::1] lead
    cdef double horizon, paced_ticks, sudden, late, early
    cdef _set_clock(self, bint by_demand)
    cdef _take_times(self, int[::1] times)
    cdef vary(self)
    @cython.locals(share=double, weight=double, lead=double)
    cdef void follow(self, int at) noexcept
    @cython.locals(cost=double)
    cdef double cost(self, int at) noexcept
    @cython.locals(ticked=double)
    cdef double _share(self, int at) noexcept
    @cython.locals(share=double, drift=double, lead=double)
    cdef double _drift(self, int at) noexcept
    cdef inline int _placed(self, int at, int chain) noexcept
    cdef inline int _ticked(self, int at, int chain) noexcept
    cdef inline int _length(self, int chain) noexcept
