cimport cython
from mmsat cimport buffers
from mmsat.trace cimport Trace
from mmsat.verify cimport graphs
from mmsat.verify.execution cimport Execution
from mmsat.verify.graphs cimport Graph
from mmsat.verify.links cimport Pairs

cdef object _PO_LOC, _PO_RT, _RT
cdef int NOBODY, _UNMARKED, _ANYWHERE
cdef long long NO_BEGIN

@cython.final
cdef class Rules:
    cdef Execution execution
    cdef object budget
    cdef dict graphs, links
    cdef int[::1] mark
    cdef const int[::1] order
    cdef int thread, origins, targets

    @cython.locals(event=int)
    cdef void check(self, const int[::1] order, int thread, bint per_location, check)
    @cython.locals(group="int[::1]", release="int[::1]", groups=int, index=int, event=int, stamped=bint, released=bint)
    cdef int _scan_step(self, step, bint per_location) except -2
    @cython.locals(index=int, event=int, begin="long long", end="long long")
    cdef int _scan(self, int[::1] group, long long[::1] latest, bint stamped, bint released, int[::1] release) noexcept nogil
    @cython.locals(graph=Graph)
    cdef Graph _graph(self, circuit)
    @cython.locals(event=int, part=int, by_thread=bint)
    cdef int _search(self, Graph graph, check) except -2
    @cython.locals(index=int, event=int, here=bint, arrived=int)
    cdef int _find_early(self, Graph graph, int only) except -2
    @cython.locals(index=int, event=int, location=int, late=bint)
    cdef int _find_early_for(self, Graph graph, int writer) except -2
