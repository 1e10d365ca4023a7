cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.graphs cimport Layers, Wiring
from mmsat.verify.orders cimport LoadedOrder

cdef object _PO_LOC, _PO_RT, _RT
cdef int NOBODY, OWN, _UNMARKED, _ANYWHERE
cdef long long NO_BEGIN

@cython.final
cdef class Rules:
    cdef Execution execution
    cdef LoadedOrder order
    cdef Wiring graphs
    cdef int[::1] mark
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
    @cython.locals(event=int, part=int, by_thread=bint)
    cdef int _search(self, Layers graph, check) except -2
    @cython.locals(index=int, event=int, early=int)
    cdef int _find_early(self, Layers graph, int only) except -2
    @cython.locals(index=int, event=int, location=int)
    cdef int _find_early_by(self, Layers graph, int thread) except -2
    cdef int _mark_on_initial_writes(self, Layers graph) noexcept

cdef int _mark(int number) noexcept nogil
