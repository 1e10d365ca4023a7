cimport cython
from mmsat.backends.lazy.order.analysis cimport Analysis
from mmsat.backends.lazy.order.formula cimport Formula
from mmsat.backends.lazy.order.guess cimport Guess
from mmsat.backends.lazy.order.schedule cimport Schedule
from mmsat.backends.lazy.order.waits cimport Waits
from mmsat.backends.lazy.order.write_order cimport WriteOrder
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph

cdef int NO_SOURCE, NONE, UNDECIDED, PLACING, PLACED, DONE, PAUSED, REPAIRED
cdef int _TOO_LATE, _AT_A_GATE, _STEPS_BETWEEN_PAUSES

@cython.final
cdef class Scheduler:
    cdef Trace trace
    cdef Blocks blocks
    cdef Guess guess
    cdef WriteOrder order
    cdef Formula formula
    cdef Analysis analysis
    cdef Waits waits
    cdef list schedules
    cdef Schedule first_schedule
    cdef bint has_channels, prepares
    cdef int sound_goal, sound_decisions, goal, goal_count
    cdef long long steps
    @cython.locals(graph=Graph, depth=int)
    cdef int _open_schedules(self, list views, budget) except -1
    @cython.locals(schedule=Schedule)
    cdef Schedule _link_schedules(self, int first, int end)
    @cython.locals(ending=int, event=int)
    cdef int advance(self) except -1 nogil
    @cython.locals(is_due=bint)
    cdef inline void _undo_when_due(self) noexcept nogil
    cdef inline int _goal_event(self) noexcept nogil
    cdef inline bint _is_early(self, int goal) noexcept nogil
    cdef int _place_in_all(self, Schedule schedule, int event) except -1 nogil
    cdef int _prepare_in_all(self, Schedule schedule, int write) except -1 nogil
    cdef int _place_ports(self, Schedule schedule, int channel, int write) except -1 nogil
    @cython.locals(is_group=bint, top=int, awaited=int)
    cdef int _place(self, Schedule schedule, int goal, int bottom) except -1 nogil
    cdef int _decide(self, int write, int bottom) except -1 nogil
    cdef int _learn(self, Schedule schedule, int bottom, int top, int first) except -1 nogil
    cdef inline void _enter(self, Schedule schedule, int top, int node) noexcept nogil
    cdef inline void _turn_to(self, Schedule schedule, int top, int node) noexcept nogil
    cdef inline int _commit(self, Schedule schedule, int top) except -1 nogil
    @cython.locals(event=int)
    cdef int _commit_group(self, Schedule schedule, int first, bint strays) except -1 nogil
    cdef inline int _next_member(self, Schedule schedule, int event) noexcept nogil
    @cython.locals(is_first=bint)
    cdef inline bint _is_head(self, Schedule schedule, int node) noexcept nogil
    cdef inline int _make_next(self, Schedule schedule, int head) except -1 nogil
    cdef inline int _awaited(self, Schedule schedule, int top) noexcept nogil
    cdef int _awaited_by_group(self, Schedule schedule, int top) noexcept nogil
    cdef inline int _awaited_by_edge(self, Schedule schedule, int top) noexcept nogil
    cdef int _awaited_by_gate(self, Schedule schedule, int top) noexcept nogil
    cdef int _awaited_by_order(self, Schedule schedule, int top) noexcept nogil
    @cython.locals(resumed=bint)
    cdef inline bint _waits_for_reader(self, Schedule schedule, int top, int slot) noexcept nogil
    cdef inline int _decided_before(self, Schedule schedule, int head, int slot) noexcept nogil
    cdef inline int _assigned_before(self, Schedule schedule, int head) noexcept nogil
    cdef int _rival(self, Schedule schedule, int head) noexcept nogil
