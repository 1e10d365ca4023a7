cimport cython
from mmsat cimport buffers
from mmsat.verify cimport queues
from mmsat.verify.execution cimport Execution
from mmsat.verify.spreading cimport Spreader
from mmsat.verify.orders cimport LoadedOrder
from mmsat.verify.replay cimport Replay
from mmsat.verify.rules cimport Rules

cdef int NOBODY, _WORTH_THREADS, _MAX_THREADS

@cython.final
cdef class _Judge:
    cdef LoadedOrder order
    cdef Replay replay
    cdef Rules rules
    cdef void take_up(self, tuple job)
    cpdef void finish(self, tuple taken, jobs)
    cdef void _check_rules(self, plan)

@cython.locals(judge=_Judge)
cdef void _check(Execution execution, model, orders)
cdef void _share_out(_Judge judge, tuple first, jobs)
