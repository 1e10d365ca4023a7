cimport cython
from mmsat cimport buffers
from mmsat.verify.clocks cimport Clock
from mmsat.verify.execution cimport Execution
from mmsat.verify.spreading cimport Spreader

cdef int ACCESS, NOBODY

cpdef find_race(Execution execution, race, int[::1] order)
@cython.locals(counts=bint)
cdef tuple _racing_with(Clock clock, int thread, unsigned long long sorts, int[::1] position)
