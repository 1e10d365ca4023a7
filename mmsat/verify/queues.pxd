cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution

cdef int BLOCKED, NOTIFY, WOKEN, NOBODY

@cython.locals(index=int, event=int, thread=int)
cdef void check_queues(Execution execution, const int[::1] order)
@cython.locals(index=int, event=int, location=int, woken=int)
cdef int[::1] _wake(Execution execution, const int[::1] order)
