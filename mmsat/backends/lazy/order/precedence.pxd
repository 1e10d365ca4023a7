cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order cimport guess
from mmsat.buffers cimport Stack
from mmsat.relations.sparse cimport grouping

cdef int _WORDS

@cython.final
cdef class Precedence:
    cdef int size
    cdef Stack tails, heads
    cdef grouping.Groups after
    cdef int[::1] order, rank
    cdef long long[::1] ancestors
    cdef int add(self, int tail, int head) except -1
    @cython.locals(index=int, edge=int)
    cdef sort(self)
    @cython.locals(index=int)
    cdef _take(self, int[::1] order)
    @cython.locals(count=int, oldest=int, taken=int, node=int, edge=int)
    cdef int[::1] _topological_order(self)
    @cython.locals(one="unsigned long long", rank=int, word=int, edge=int, each=int)
    cdef void find_ancestors(self) noexcept
    cdef bint leads(self, int first, int second) noexcept

cdef Py_ssize_t _at(Py_ssize_t rank, int word) noexcept
