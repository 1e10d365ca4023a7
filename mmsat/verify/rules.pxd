cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.flood cimport Flood
from mmsat.verify.orders cimport LoadedOrder
from mmsat.verify.windows cimport Windows

cdef object _PO_LOC, _PO_RT, _RT
cdef int NOBODY, OWN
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
    @cython.locals(event=int)
    cdef int _search(self, tables, check) except -2
    @cython.locals(index=int, event=int, each=int, is_early=bint)
    cdef int _find_early(self, unsigned char[::1] passed) except -2 nogil
