cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.verify.axioms.bounds cimport Bounds
from mmsat.verify.execution cimport Execution

cdef int INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE

@cython.final
cdef class AxiomCheck:
    cdef Bounds bounds
    @cython.locals(number=int)
    cpdef check(self, witness)

@cython.locals(execution=Execution, e=int, event=int, write=int, location=int)
cdef _evaluate(Bounds bounds, witness)
@cython.locals(index=int, event=int, previous=int, is_pinned=bint)
cdef int[::1] _order_writes(Bounds bounds, Execution execution, const int[::1] order)
cdef str _name(Trace trace, int event)
