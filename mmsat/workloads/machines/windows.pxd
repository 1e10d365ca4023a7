cimport cython
from mmsat cimport buffers
from mmsat.workloads.history cimport History
from mmsat.workloads.machines.run cimport Run

cdef int READ, WRITE, FENCE
cdef double _EAGERNESS

cpdef run_windows(overtaking, Run run)

@cython.final
cdef class _Windows:
    cdef Run run
    cdef History history
    cdef bint reads_pass_writes, all_pass_writes, all_pass_all
    cdef long long[::1] memory
    cdef int[::1] slots, used
    cdef int pending
    cdef void step(self, int thread) noexcept
    cdef bint _may_go(self, int oldest, int slot) noexcept
    cdef bint _may_pass(self, int later, int earlier) noexcept
    cdef void _perform(self, int oldest, int slot) noexcept
