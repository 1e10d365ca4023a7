cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.backends.lazy.sources.repair.learning cimport Learner
from mmsat.backends.lazy.sources.repair.precedence cimport Precedence
from mmsat.backends.lazy.sources.repair.slots cimport Slots
from mmsat.backends.lazy.sources.repair.timeline cimport Timeline
from mmsat.relations.sparse cimport grouping

cdef int NONE, ALWAYS, NEVER, CYCLE, WRITE, _UNUSUAL, _NO_LIMIT

@cython.final
cdef class Moves:
    cdef Precedence precedence
    cdef Slots slots
    cdef Timeline timeline
    cdef Learner learner
    cdef int anchor
    cdef bint pushing
    cdef Stack tail, next_literal, log, marks, reached, parent, via, deferred
    cdef int[::1] first_literal
    cdef unsigned char[::1] marked
    cdef int reset(self, int anchor) except -1
    cdef int new_literal(self, int first, int second) except -1
    cdef int _note(self, int first, int second) except -1
    @cython.locals(is_fixed=bint)
    cdef int order(self, int first_slot, int second_slot) except -1
    @cython.locals(index=int)
    cdef int cost(self, int literal) except -2
    @cython.locals(node=int, place=int, moving=int)
    cdef bint enforce(self, int literal) except -1
    cdef int retract(self, int kept) except -1
    cdef int _move(self, int node, int after) except -1
    @cython.locals(edges=grouping.Groups, index=int, taken=int, accesses=int, literal=int, writes=bint)
    cdef int _search(self, int origin, int goal, bint forwards, int limit) except -2
    cdef bint _reach(self, int node, int parent, int literal, int goal, bint forwards) except -1
