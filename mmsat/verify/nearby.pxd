cimport cython
from mmsat cimport buffers
from mmsat.verify cimport windows
from mmsat.verify.execution cimport Execution
from mmsat.verify.flood cimport Flood
from mmsat.verify.orders cimport LoadedOrder
from mmsat.verify.ripple cimport Ripple
from mmsat.verify.spreading cimport Spreader

cdef int ACCESS, NOBODY

@cython.final
cdef class Nearby:
    cdef Execution execution
    cdef LoadedOrder order
    cdef Spreader spreader
    cdef Flood flood
    cdef Ripple ripple
    cdef double step, allowed
    cdef int[::1] levels, events, previous_here, horizon, latest
    @cython.locals(index=int)
    cdef _find_horizons(self)
    @cython.locals(thread=int)
    cpdef bint list_links(self, term, double allowed) except -1
    @cython.locals(index=int, event=int)
    cdef bint _list_from(self, int start, int end) except -1
    @cython.locals(event=int, horizon=int)
    cdef int _link_reached(self, int origin) except -1
