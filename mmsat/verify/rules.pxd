cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.nearby cimport Nearby
from mmsat.verify.spreading cimport Spreader
from mmsat.verify.tables cimport Tables
from mmsat.verify.orders cimport LoadedOrder
from mmsat.verify.windows cimport Windows

cdef object _PO_LOC, _PO_RT, _RT, _RF
cdef int INITIAL, READ, WRITE, NOBODY, OWN, TOO_WIDE, _UNMARKED, _ANYWHERE, _QUICK_SWEEPS
cdef long long NO_BEGIN

@cython.final
cdef class Rules:
    cdef Execution execution
    cdef LoadedOrder order
    cdef Spreader spreader
    cdef unsigned char[::1] origins, targets

    @cython.locals(event=int)
    cdef void check(self, check, bint per_location)
    cdef bint _leads_forwards(self, steps) except -1
    @cython.locals(index=int)
    cdef bint _is_in_memory_order(self) except -1
    @cython.locals(index=int, read=int, placed=int, has_source=bint)
    cdef int _scan_sources(self) except -2
    @cython.locals(
        group="int[::1]", release="int[::1]", groups=int, event=int, stamped=bint, released=bint
    )
    cdef int _scan_step(self, step, bint per_location) except -2
    @cython.locals(index=int, event=int, is_late=bint, begin="long long", end="long long")
    cdef int _scan(
        self, int[::1] group, long long[::1] latest, bint stamped, int[::1] release
    ) noexcept nogil
    @cython.locals(event=int, location=int, by_thread=bint, passes="long long")
    cdef int _search(self, Tables tables, check) except -2
    @cython.locals(apart=Rules)
    cdef int _search_nearby(self, Tables tables, term) except -3
    @cython.locals(index=int, event=int, place=int, counts=bint, is_early=bint)
    cdef int _find_early(self, int only) except -2
    @cython.locals(stays=bint, any_read=bint, leads=bint, origin=int, event=int)
    cpdef int _search_by_thread(self, lead, unsigned long long sorts, rest) except -2
    @cython.locals(index=int, event=int, location=int)
    cdef int _find_early_by(self, int[::1] openers, int thread) except -2
