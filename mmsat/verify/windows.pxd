cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.verify.flood cimport Flood
from mmsat.verify.orders cimport LoadedOrder
from mmsat.verify.spreading cimport Spreader

cdef int NOBODY, TOO_WIDE

@cython.locals(index=int)
cdef int[::1] levels_in(LoadedOrder order, Spreader spreader)

@cython.final
cdef class Windows:
    cdef LoadedOrder order
    cdef Trace trace
    cdef Spreader spreader
    cdef Flood flood
    cdef double step, allowed
    cdef unsigned char[::1] origins, targets
    cdef int[::1] position, levels, horizon, before, last
    @cython.locals(location=int, event=int)
    cdef int find_early(self, tables, double allowed) except -3
    cdef _find_horizons(self)
    @cython.locals(index=int, position=int)
    cdef int _search(self, int location) except -3 nogil
