cimport cython
from mmsat.backends.lazy.lane cimport Lane
from mmsat.backends.lazy.lemmas cimport Lemmas
from mmsat.backends.lazy.repair cimport Repair
from mmsat.backends.lazy.scheduler cimport Scheduler

cdef int DONE, PAUSED, NONE, REFUTED, REPAIRED, SLOW, STUCK, TANGLED

@cython.final
cdef class Search:
    cdef Scheduler scheduler
    cdef Repair failed_repair
    cdef object solver
    cdef list views
    @cython.locals(ending=int)
    cdef int run(self, long long patience, budget) except -1
    cdef int _advance(self, budget) except -1
    @cython.locals(location=int, write=int)
    cdef int _end_with_finals(self) except -1
    cdef Py_ssize_t steps_per_node(self, int credit) except -1
    @cython.locals(lane=Lane)
    cdef list orders(self)
    @cython.locals(lane=Lane, restated=Lemmas, clause=int, number=int)
    cdef Lemmas _restated(self)
