cimport cython
from mmsat.relations.dense cimport matrix
from mmsat.relations.dense.execution cimport Nodes, PartialExecution
from mmsat.relations.dense.matrix cimport Matrix

cdef int CTRL, NONE, WRITE

cdef Matrix among_present(Matrix pairs, PartialExecution execution, bint upper)
cpdef Matrix _po(PartialExecution execution, bint upper)
cpdef Matrix _po_loc(PartialExecution execution, bint upper)
cdef Matrix _between_groups(Matrix pairs, Nodes nodes)
@cython.locals(event=int)
cdef Matrix _later_in_thread(Nodes nodes, bint on_location)
@cython.locals(fits=bint, after=int)
cdef int _next_in_thread(Nodes nodes, int event, bint on_location) noexcept
cpdef Matrix _loc(PartialExecution execution, bint upper)
cpdef Matrix _int(PartialExecution execution, bint upper)
cpdef Matrix _si(PartialExecution execution, bint upper)
@cython.locals(other=int)
cdef Matrix _alike(int[::1] keys, int size)
cpdef Matrix _rt(PartialExecution execution, bint upper)
@cython.locals(after=int)
cpdef int first_begun(Nodes nodes, int event) except -2
cpdef Matrix _po_rt(PartialExecution execution, bint upper)
cdef Matrix _dependencies(Nodes nodes, int kind)
cdef Matrix _sources(PartialExecution execution, bint upper)
cpdef Matrix _rf(PartialExecution execution, bint upper)
cpdef Matrix _superseded(PartialExecution execution, bint upper)
@cython.locals(holds=bint, earlier=int)
cpdef Matrix _co(PartialExecution execution, bint upper)
