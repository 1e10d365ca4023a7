cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy cimport goals
from mmsat.backends.lazy.search cimport Search
from mmsat.trace cimport Trace
from mmsat.views cimport grouping
from mmsat.views.blocks cimport Blocks
from mmsat.views.graph cimport Graph
from mmsat.views.links cimport Links

cdef int SMALL, LARGE

@cython.final
cdef class _Engine:
    cdef Trace trace
    cdef Links links
    cdef Blocks blocks
    cdef object model, budget, solver
    cdef dict graphs, likely_orders
    cdef decide(self)
    cdef _prepare(self, family)
    cdef _guide(self, family)
    @cython.locals(thread=int, events="int[::1]")
    cdef int[::1] _goals(self, list views)
