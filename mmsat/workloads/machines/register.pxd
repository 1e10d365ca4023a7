cimport cython
from mmsat cimport buffers
from mmsat.workloads.history cimport History
from mmsat.workloads.machines.run cimport Run

cdef int READ, WRITE, UNCERTAIN, NONE

cpdef run_register(Run run)

@cython.final
cdef class _Register:
    cdef Run run
    cdef History history
    cdef long long[::1] memory
    cdef int[::1] called, stray
    cdef unsigned char[::1] performed
    cdef int pending
    cdef void step(self, int client) noexcept
    cdef void _call(self, int client) noexcept
    cdef void _perform(self, int event) noexcept
