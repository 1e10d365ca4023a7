cimport cython
from mmsat cimport buffers
from mmsat.verify cimport links
from mmsat.verify.execution cimport Execution
from mmsat.verify.links cimport Pairs

cdef object _SAME, _MAX_ITEMS
cdef int _DONE

@cython.final
cdef class Layers:
    cdef int nodes, exit
    cdef list bundles
    @cython.locals(node=int)
    cdef void clear(self, int[::1] mark) noexcept nogil
    @cython.locals(pairs=Pairs, tails=int, heads=int, head=int, index=Py_ssize_t, ends="int[::1]")
    cdef void spread(self, int[::1] mark)

@cython.final
cdef class Wiring:
    cdef Execution execution
    cdef dict _graphs, _links
    cdef Layers of(self, circuit, int thread)
    @cython.locals(graph=Layers)
    cdef Layers _build(self, circuit, int thread)
    cdef Pairs _pairs(self, link, events, int thread)

@cython.final
cdef class _Sorter:
    cdef int nodes, height
    cdef Layers graph
    cdef Pairs sorted
    cdef int[::1] first, following, tail, open, low, places, edges
    @cython.locals(pairs=Pairs, edges=int, edge=int, tails=int, heads=int, head=int, index=Py_ssize_t)
    cdef void _list_edges(self)
    @cython.locals(node=int)
    cdef Pairs sort(self)
    @cython.locals(depth=int, place=int, edge=int, node=int)
    cdef void _search(self, int root) noexcept
    cdef void _enter(self, int node, int depth) noexcept
    @cython.locals(root=int, place=int, node=int, edge=int)
    cdef void _close(self, int bottom) noexcept
