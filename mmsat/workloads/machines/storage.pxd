from mmsat cimport buffers
from mmsat.workloads.machines.network cimport Network
from mmsat.workloads.machines.run cimport Run

cdef int NONE

cdef class Storage:
    cdef long long[::1] memory
    cdef long long load(self, int thread, int location, bint latest) except -1
    cdef void store(self, int thread, int location, long long value, long long mask)
    cdef void release(self, int thread)
    cdef void flush(self, int thread)

cdef class Propagation(Storage):
    cdef Network network
    cdef bint cumulative
    cdef int[::1] latest, seen, barriers
    cdef long long load(self, int thread, int location, bint latest) except -1
    cdef void store(self, int thread, int location, long long value, long long mask)
    cdef void release(self, int thread)
    cdef void flush(self, int thread)
    cdef int _bundled(self, int thread, int needs) except -1
