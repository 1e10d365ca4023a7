cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.flood cimport Flood
from mmsat.verify.orders cimport LoadedOrder

cdef object _PO_LOC, _PO_RT, _RT, _RF
cdef int NOBODY, OWN, _UNMARKED, _ANYWHERE
cdef long long NO_BEGIN

@cython.final
cdef class Rules:
    cdef Execution execution
    cdef LoadedOrder order
    cdef Flood flood
    cdef unsigned char[::1] origins, targets

    @cython.locals(event=int)
    cdef void check(self, check, bint per_location)
    @cython.locals(
        group="int[::1]", release="int[::1]", groups=int, event=int, stamped=bint, released=bint
    )
    cdef int _scan_step(self, step, bint per_location) except -2
    @cython.locals(index=int, event=int, begin="long long", end="long long")
    cdef int _scan(
        self, int[::1] group, long long[::1] latest, bint stamped, int[::1] release
    ) noexcept nogil
    @cython.locals(event=int, location=int)
    cdef int _search(self, tables, check) except -2
    @cython.locals(index=int, event=int)
    cdef int _find_early(self, int only) except -2
    @cython.locals(stays=bint, any_read=bint, leads=bint, origin=int, event=int)
    cpdef int _search_by_thread(self, lead, unsigned long long sorts, rest) except -2
    @cython.locals(index=int, event=int, location=int)
    cdef int _find_early_by(self, int[::1] openers, int thread) except -2
