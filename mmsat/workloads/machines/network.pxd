cimport cython
from mmsat cimport buffers
from mmsat.workloads.chance cimport Dice
from mmsat.workloads.machines.run cimport Run

cdef int NONE

@cython.final
cdef class Network:
    cdef Dice dice
    cdef bint arrival_wins, latest_wins
    cdef int lag, locations, count, links
    cdef Py_ssize_t row
    cdef int[::1] location, needs, needed, link, cells, oldest_missing
    cdef long long[::1] value, version
    cdef unsigned char[::1] arrived
    cdef buffers.Stack path
    cdef int held(self, int thread, int location) noexcept
    cdef int add_need(self, int needs, int message) noexcept
    cdef int send(self, int thread, int location, long long value, int needs) except -1
    cdef void catch_up(self, int thread)
    cdef void deliver(self, int thread, int message)
    cdef bint _has(self, int thread, int message) noexcept
    cdef void _apply(self, int thread, int message) noexcept
    cdef bint _beats(self, int write, int other) noexcept
