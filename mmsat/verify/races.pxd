cimport cython
from mmsat cimport buffers
from mmsat.verify.clocks cimport Clock
from mmsat.verify.execution cimport Execution
from mmsat.verify.wiring cimport Wiring

cdef int ACCESS, NOBODY

cpdef find_race(Execution execution, race)
@cython.locals(counts=bint)
cdef tuple _racing_with(Clock clock, unsigned long long sorts)
