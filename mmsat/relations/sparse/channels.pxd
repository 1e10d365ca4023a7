cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.edges cimport Edges

cdef int INITIAL, NO_SOURCE, NONE, READ, WRITE

@cython.final
cdef class Channels:
    cdef Trace trace
    cdef buffers.Stack firsts
    cdef int[::1] offsets
    cdef int[::1] add(self, Edges edges, int[::1] ports, int[::1] sources, bint co, bint fr)
    cdef inline int _slot_passed(self, int event, int[::1] sources, bint co, bint fr) noexcept
    @cython.locals(slot=int)
    cdef int[::1] _open(self, Edges edges)
    cdef int exit_of(self, int channel, int write) noexcept nogil
    cdef int exit_before(self, int gate, int write, int earlier) noexcept nogil
