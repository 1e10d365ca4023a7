cimport cython
from mmsat.backends.lazy.order.schedule cimport Schedule
from mmsat.backends.lazy.order.lemmas cimport Lemmas
from mmsat.backends.lazy.order.reassign cimport Reassignment
from mmsat.backends.lazy.order.scheduler cimport Scheduler

cdef int DONE, PAUSED, NONE, REFUTED, REPAIRED, SLOW, STUCK, TANGLED

@cython.final
cdef class Search:
    cdef Scheduler scheduler
    cdef Reassignment failed
    cdef object solver
    cdef list views
    cdef object reservations
    @cython.locals(ending=int)
    cdef int run(self, long long patience, budget) except -1
    cdef int _advance(self, budget) except -1
    @cython.locals(location=int, write=int)
    cdef int _end_with_finals(self) except -1
    @cython.locals(schedule=Schedule, placed="long long")
    cdef Py_ssize_t steps_per_node(self, int credit) except -1
    @cython.locals(schedule=Schedule)
    cdef dict orders(self)
    @cython.locals(schedule=Schedule, restated=Lemmas, clause=int, number=int)
    cdef Lemmas _restated(self)
