cimport cython
from mmsat.backends.lazy.order.cycles cimport Cycles
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport holding
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.reservations cimport Reservations

cdef int INITIAL, NO_SOURCE, NONE, READ, SAME_GROUP, UNCERTAIN, WRITE
cdef object _RULE, _INITIAL, _SOURCE, _ASSUMED, _OVERWRITTEN, _UNFORWARDED, _FINAL

@cython.final
cdef class Lemmas:
    cdef Blocks blocks
    cdef Trace trace
    cdef Graph graph
    cdef object view
    cdef Reservations reservations
    cdef list lemmas, orders
    cdef set ended, events
    cdef dict sources
    @cython.locals(nodes=list, causes=list, start=int, at=int, first=int, last=int, turn=int, cause=int)
    cdef add_clause(self, Cycles cycles, int clause, Graph graph, view)
    cdef add_broken_reservation(self, int update, int row, view)
    cdef _assume_reservation(self, int row)
    cpdef list suspects(self)
    cdef _add(self, list edges)
    @cython.locals(source=int)
    cdef int _assume_source(self, int read) except -3
    @cython.locals(link=int)
    cdef _assume_order(self, int slot, int write)
    @cython.locals(between=int, read=int)
    cdef _assume_compared(self, int earlier, int later)
    @cython.locals(link=int)
    cdef tuple _before_block(self, int event, int head, int later)
    cdef list _through_relays(self, int first, list relays, int last)
    @cython.locals(is_own_write=bint, rival=bint)
    cdef list _direct(self, int first, int last, list updates, list rivals)
    @cython.locals(earlier=int, later=int, at=int)
    cdef list _by_visibility(self, list path, int last)
    cdef list _by_rule(self, list path, int last)
    @cython.locals(write=int, later=int)
    cdef _add_last_writes(self, int rival)
