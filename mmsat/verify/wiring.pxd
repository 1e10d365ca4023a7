cimport cython
from mmsat.verify.clocks cimport Clock
from mmsat.verify.execution cimport Execution
from mmsat.verify.graphs cimport SortedGraph, Sorter
from mmsat.verify.links cimport Links

cdef int ACCESS, NOBODY

@cython.final
cdef class Wiring:
    cdef readonly Execution execution
    cdef int[::1] overwritten
    cdef dict _graphs
    cdef SortedGraph graph_of(self, circuit, int thread)
    cdef SortedGraph _build(self, circuit, int thread)
    cdef _add_news(self, Links links, SortedGraph closure)
