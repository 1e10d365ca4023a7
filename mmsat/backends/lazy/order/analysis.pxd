cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order.cycles cimport Cycles
from mmsat.backends.lazy.order.formula cimport Formula
from mmsat.backends.lazy.order.schedule cimport Schedule
from mmsat.backends.lazy.order.waits cimport Waits
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.blocks cimport Blocks

cdef int NONE, REPAIRED, SAME_GROUP, TANGLED, WAITING

@cython.final
cdef class Analysis:
    cdef Trace trace
    cdef Blocks blocks
    cdef Formula formula
    cdef Waits waits
    cdef Cycles cycles
    cdef int[::1] shortcuts
    cdef int dropped
    @cython.locals(at=int)
    cdef void abandon(self, Schedule schedule, int bottom, int top) noexcept nogil
    @cython.locals(at=int, has_member=bint)
    cdef int learn_in_view(self, Schedule schedule, int bottom, int top, int first) except -1 nogil
    cdef inline int _link_entry(self, Schedule schedule, int at) except -1 nogil
    cdef inline bint _closes_at(self, Schedule schedule, int at, int first) noexcept nogil
    @cython.locals(at=int)
    cdef int _find_shortcuts(self, Schedule schedule, int top, int first) noexcept nogil
    cdef inline bint _may_wait_like(self, int head, int at) noexcept nogil
    @cython.locals(above=int, is_head=bint, is_rival=bint)
    cdef int _cut_short(self, int at, int top) noexcept nogil
    @cython.locals(at=int, start=int, member=int, gate=int, cause=int)
    cdef int learn_in_bare(self, Schedule schedule, int bottom, int top, int first) except -1 nogil
    cdef inline int _head_at(self, Schedule schedule, int gate) noexcept nogil
    @cython.locals(at=int, turn=int, length=int, opening=int, cause=int, exit_=int, awaited=int)
    cdef void _join_runs(self, int start, int top, int member) noexcept nogil
