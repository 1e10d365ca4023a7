cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.verify.execution cimport Execution
from mmsat.verify.flood cimport Flood
from mmsat.verify.ripple cimport Ripple
from mmsat.verify.spreading cimport Spreader

ctypedef unsigned long long Sorts

cdef int ACCESS, NOBODY

@cython.final
cdef class Races:
    cdef Execution execution
    cdef Trace trace
    cdef Spreader spreader
    cdef readonly Flood flood
    cdef Ripple ripple
    cdef bint ripples
    cdef int origin
    cdef Sorts exclusive
    cdef int[::1] position, classes, rivals, limit, earliest, reached_by
    @cython.locals(index=int, event=int)
    cdef _list_rivals(self, Py_ssize_t number, Sorts sorts, Sorts rivals, int[::1] order)
    @cython.locals(thread=int, index=int, event=int, rival=int)
    cpdef find(self)
    @cython.locals(number=Py_ssize_t, rival=int)
    cdef int _unreached_rival(self, int access) except -2
    @cython.locals(thread=int, previous=int)
    cdef bint _leads(self, int access, int rival) except -1
    @cython.locals(event=int)
    cdef bint _reaches(self, int thread, int rival) except -1
    cdef inline bint _has_reached(self, int thread, int event) noexcept
