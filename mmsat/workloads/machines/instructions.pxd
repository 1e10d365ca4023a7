cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.workloads.chance cimport Dice
from mmsat.workloads.history cimport History
from mmsat.workloads.machines.run cimport Run

cdef int ACCESS, FENCE, NONE, READ, WRITE, ADDR, DATA, CTRL, RMW
cdef int _LOAD_RESERVED, _STORE_CONDITIONAL, _RECENT, _SORTS

@cython.final
cdef class Instructions:
    cdef Run run
    cdef History history
    cdef Dice dice
    cdef double marks, deps
    cdef bint has_pairs
    cdef unsigned char[::1] choices, choice
    cdef int[::1] recent, reserved
    cdef Trace test
    cdef int test_at, first_tester, planted, test_start
    cdef int turn(self) noexcept
    @cython.locals(sort=int, kind=int)
    cdef int issue(self, int thread) noexcept
    cdef void finish(self) noexcept
    @cython.locals(bare=int)
    cdef void _list_choices(self, processor)
    cdef int _pair(self, int thread, int event) noexcept
    @cython.locals(recent=int, dependency=int, needs=int, at=int)
    cdef void _depend(self, int thread, int event, int kind) noexcept
    cdef bint _testing(self) noexcept
    @cython.locals(location=int, read=int)
    cdef int _plant(self, int thread) noexcept
