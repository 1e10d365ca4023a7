cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.repeats.chains cimport Chains
from mmsat.backends.lazy.repeats.machine cimport Machine
from mmsat.backends.lazy.repeats.program cimport Program

cdef int DIFFERS, READ, WRITE, NONE, SEVERAL

@cython.final
cdef class Outlook:
    cdef Machine machine
    cdef Program program
    cdef Chains chains
    cdef int[::1] cursor, writer, weights
    cdef long long[::1] written, worth
    cdef long long clock
    cdef int rounds, stall, decay, gain, balance
    @cython.locals(total=double)
    cdef _value_positions(self)
    @cython.locals(score=cython.longlong)
    cdef long long score(self, int at) noexcept
    cdef inline bint _could_go(self, int at, int position, long long began) noexcept
