cimport cython
from mmsat cimport buffers
from mmsat.workloads.history cimport History
from mmsat.workloads.machines.network cimport Network
from mmsat.workloads.machines.run cimport Run

cdef int READ, WRITE

cpdef run_replicas(order, conflicts, Run run)

@cython.final
cdef class _Replicas:
    cdef Run run
    cdef History history
    cdef Network network
    cdef bint by_sender, by_location, by_both, by_reads
    cdef int[::1] next_needs, last_by_sender, last_by_location, last_by_both
    cdef void step(self, int thread)
    cdef void _write(self, int thread, int location, long long value)
    cdef void _need(self, int thread, int write) noexcept
