cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace
from mmsat.verify cimport queues
from mmsat.verify.execution cimport Execution
from mmsat.verify.replay cimport Replay
from mmsat.verify.rules cimport Rules

cdef int NOBODY, _LARGE, _WORTH_A_THREAD

@cython.final
cdef class _Judge:
    cdef Replay replay
    cdef Rules rules
    cdef _Judge twin(self)
    @cython.locals(order="const int[::1]")
    cdef void check(self, plan, int thread, given, bint first)

@cython.locals(judge=_Judge)
cdef void _check(Execution execution, model, orders, budget)
cdef void _share_out(_Judge judge, list jobs)
