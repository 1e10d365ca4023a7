cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.backends.lazy.sources.repair.learning cimport Learner
from mmsat.backends.lazy.sources.repair.moves cimport Moves
from mmsat.backends.lazy.sources.repair.slots cimport Slots

cdef int INITIAL, NONE, NEVER, UNSET, HOLDS, CYCLE, _TICK_WORK, _FIRST_DEPTH, _SKIP, _JITTER

@cython.final
cdef class Mender:
    cdef Moves moves
    cdef Slots slots
    cdef Learner learner
    cdef int[::1] offer
    cdef int restarts
    cdef long long seed, ticked
    cdef object budget
    cdef int _noise(self) noexcept
    cdef Stack offers, offered, later_writes
    cdef long long work(self) noexcept
    cdef bint mend(self, int anchor, long long work) except -1
    cdef int _object_to(self, int slot) except -1
    cdef int _keep_out(self, int write, int read, int last) except -1
    @cython.locals(choice=int, at=int, index=int, skips=bint)
    cdef int _object_to_value(self, int read) except -1
    @cython.locals(is_left=bint, earlier=int, write=int)
    cdef int _make_offer(self, int read) except -1
    @cython.locals(is_other=bint)
    cdef int _offer(self, int read, int write) except -1
    @cython.locals(choice=int, least=int, index=int, literal=int)
    cdef int _require(self, int first, int second, int third) except -1
