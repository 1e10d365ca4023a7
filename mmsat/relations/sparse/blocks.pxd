cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links

cdef int INITIAL, NO_SOURCE, READ, WRITE, NONE

@cython.final
cdef class Blocks:
    cdef readonly Trace trace
    cdef readonly int[::1] sources, follows, first_reader, next_reader, successor, head, final_heads
    cdef readonly bint holds_writes
    cdef readonly dict final_writes
    cdef int followed_slot(self, int read) noexcept nogil
    @cython.locals(event=int)
    cdef _list_readers(self)
    cdef _follow_chains(self)
    @cython.locals(location=int)
    cdef dict _find_final_writes(self)
    @cython.locals(location=int, write=int, tail=int)
    cdef _find_final_heads(self)
    cdef int tail(self, int slot) noexcept
    cdef bint starts_block(self, int event) noexcept nogil
    cdef bint is_open_order(self, int slot, int write) noexcept nogil
    cdef bint share_group(self, int first, int second) noexcept nogil
    cdef bint is_final_head(self, int event) noexcept
    cdef add_edges(self, Edges edges, Links links, bint forwarding, bint grouped)
    cdef _put_initial_blocks_first(self, Edges edges)
    cdef _put_final_blocks_last(self, Edges edges)
