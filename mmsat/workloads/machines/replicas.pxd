cimport cython
from mmsat cimport buffers
from mmsat.workloads.history cimport History
from mmsat.workloads.machines.run cimport Run

cdef int READ, WRITE

cpdef run_replicas(order, conflicts, Run run)

@cython.final
cdef class _Replicas:
    cdef Run run
    cdef History history
    cdef bint by_sender, by_location, by_both, by_reads, arrival_wins, latest_wins
    cdef int count, links
    cdef Py_ssize_t row
    cdef int[::1] location, needs, next_needs, needed, link, held, oldest_missing
    cdef int[::1] last_by_sender, last_by_location, last_by_both
    cdef long long[::1] value, version
    cdef unsigned char[::1] arrived
    cdef buffers.Stack path
    cdef void step(self, int thread)
    cdef void _catch_up(self, int thread)
    cdef void _write(self, int thread, int location, long long value)
    cdef void _need(self, int thread, int write) noexcept
    cdef void _deliver(self, int thread, int write)
    cdef bint _has(self, int thread, int write) noexcept
    cdef void _apply(self, int thread, int write) noexcept
    cdef bint _beats(self, int write, int other) noexcept
