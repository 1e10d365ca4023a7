cimport cython
from mmsat cimport buffers
from mmsat.workloads.chance cimport Dice, Turns
from mmsat.workloads.history cimport History

cdef int _COUNTER, _LOCK, _TURN, _FLAGS, _CELLS, _LOAD, _STORE, _CMPXCHG, _XOR, _ADD

@cython.final
cdef class _Machine:
    cdef History history
    cdef Dice dice
    cdef Turns turns
    cdef int operands
    cdef long long[::1] memory
    cdef list threads
    cdef unsigned char[::1] busy
    cdef long long _act(self, int thread, int action, int cell, long long operand) noexcept
    cdef void _step(self, int thread)
    cdef void _run_until(self, int events)
    cdef void _run_round(self, int thread)
    cdef void _settle(self)
    cdef long long _lose_a_round(self)
