cimport cython
from mmsat.backends.lazy.lane cimport Lane
from mmsat.backends.lazy.repair cimport Repair
from mmsat.backends.lazy.scheduler cimport Scheduler

cdef int DONE, PAUSED, REFUTED, STUCK

@cython.final
cdef class Search:
    cdef Scheduler scheduler
    cdef Repair failed_repair
    cdef list lanes
    cdef object solver
    @cython.locals(lane=Lane)
    cpdef list run(self, budget)
    cdef int _schedule(self, budget) except -1
    @cython.locals(lane=Lane)
    cdef list _suspects(self)
