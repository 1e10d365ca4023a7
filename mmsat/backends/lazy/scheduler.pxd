cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.formula cimport Formula
from mmsat.backends.lazy.lane cimport Lane
from mmsat.backends.lazy.write_order cimport WriteOrder
from mmsat.buffers cimport Stack
from mmsat.trace cimport Trace
from mmsat.views.blocks cimport Blocks
from mmsat.views.graph cimport Graph

cdef int NONE, UNDECIDED, WAITING, PLACING, PLACED
cdef int DONE, PAUSED, STUCK, REFUTED, TANGLED, REPAIRED
cdef int _NODE, _EDGE, _SLOT, _READER, _CAUSE, _FRAME, _STEPS_BETWEEN_PAUSES

@cython.final
cdef class Scheduler:
    cdef Trace trace
    cdef Blocks blocks
    cdef WriteOrder order
    cdef Formula formula
    cdef Lane lanes
    cdef Stack cycles, cycle_starts
    cdef int[::1] goals, frames
    cdef int goal, steps
    @cython.locals(lane=Lane)
    cdef start(self, list lanes)
    cdef int advance(self) except -1 nogil
    cdef int _place_in_all(self, Lane lane, int number, int goal) except -1 nogil
    @cython.locals(is_head=bint)
    cdef int _place(self, Lane lane, int number, int goal) except -1 nogil
    cdef void _enter(self, Lane lane, int top, int node) noexcept nogil
    cdef int _commit(self, Lane lane, int node, bint is_head) except -1 nogil
    cdef int _awaited_by_edge(self, Lane lane, int top) noexcept nogil
    @cython.locals(same=bint)
    cdef int _awaited_by_order(self, Lane lane, int top) noexcept nogil
    @cython.locals(on_cycle=bint, has_member=bint)
    cdef int _learn(self, Lane lane, int number, int top, int first) except -1 nogil
    @cython.locals(location=int, write=int)
    cdef int end_with_finals(self) except -1
    @cython.locals(graph=Graph)
    cdef set events_of(self, int clause, list graphs)
    cdef int _satisfy_new_clause(self) except -1 nogil
