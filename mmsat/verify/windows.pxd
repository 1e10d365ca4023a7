cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.verify.flood cimport Flood
from mmsat.verify.orders cimport LoadedOrder

cdef int NOBODY
cdef object _RF

@cython.final
cdef class Windows:
    cdef LoadedOrder order
    cdef Trace trace
    cdef Flood flood
    cdef unsigned char[::1] origins, targets
    cdef int[::1] position, levels, horizon
    cdef int find_early(self, tables, check) except -2
    @cython.locals(position=int, index=int)
    cdef _find_levels(self)
    cdef _find_horizons(self)
    @cython.locals(location=int, position=int, early=int)
    cdef int _search_by_location(self) except -2
    @cython.locals(stays=bint, any_read=bint, leads=bint, origin=int)
    cdef int[::1] _openers(self, lead, unsigned long long sorts)
    @cython.locals(event=int, horizon=int, location=int, stack=buffers.Stack)
    cdef int _search_by_thread(self, int[::1] openers) except -2
    @cython.locals(index=int, is_target=bint)
    cdef int _pour(self, int origin, int horizon, int[::1] bars) except -2 nogil
