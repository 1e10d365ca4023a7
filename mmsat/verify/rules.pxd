cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.graphs cimport Graph, Graphs
from mmsat.verify.orders cimport Order

cdef object _PO_LOC, _PO_RT, _RT
cdef int NOBODY, _UNMARKED, _ANYWHERE
cdef long long NO_BEGIN

@cython.final
cdef class Rules:
    cdef Execution execution
    cdef Order order
    cdef Graphs graphs
    cdef int[::1] mark
    cdef int origins, targets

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
    cdef int _search(self, Graph graph, check) except -2
    @cython.locals(index=int, event=int, early=int)
    cdef int _find_early(self, Graph graph, int only) except -2
    @cython.locals(index=int, event=int, location=int)
    cdef int _find_early_by(self, Graph graph, int thread) except -2
    cdef int _mark_on_initial_writes(self, Graph graph) noexcept

cdef int _mark(int number) noexcept nogil
