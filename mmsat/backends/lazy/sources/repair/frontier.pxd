cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.backends.lazy.sources.repair.mending cimport Mender
from mmsat.backends.lazy.sources.repair.learning cimport Learner
from mmsat.backends.lazy.sources.repair.precedence cimport Precedence
from mmsat.backends.lazy.sources.repair.slots cimport Slots
from mmsat.backends.lazy.sources.repair.timeline cimport Timeline
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, INITIAL, NONE, READ, WRITE, FIRST_WORK, _CYCLE, _LOOK_AHEAD, _OFTEN, _SELDOM, _TURN_WORK

@cython.final
cdef class Frontier:
    cdef Precedence precedence
    cdef Stack sequence
    cdef Timeline timeline
    cdef readonly Slots slots
    cdef Trace trace
    cdef Learner learner
    cdef Mender mender
    cdef readonly int reach, checked, admitted, stage, radius, lead, early
    @cython.locals(enough="long long")
    cpdef bint advance(self) except -1
    @cython.locals(count=int, node=int, slot=int)
    cpdef int[::1] order(self)
    cpdef long long work(self) noexcept
    @cython.locals(is_refuted=bint, may_be_early=bint)
    cdef bint _search(self) except -1
    cdef int _node_back(self, int rank) noexcept
    @cython.locals(slot=int, node=int, end=int)
    cdef int _check_next(self) except -1
    cdef int _admit_up_to(self, int count) except -1
    @cython.locals(slot=int)
    cdef int _admit(self, int node) except -1
    cdef bint _only_looks(self, int node) noexcept
    @cython.locals(latest=int)
    cdef int _latest_predecessor(self, int node) noexcept
    cdef int _later(self, int node, int other) noexcept
    @cython.locals(end=int, previous=int, own=int, place=int, source=int, write=int, near=int)
    cdef bint _place_early(self, int read) except -1
