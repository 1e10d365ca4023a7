cimport cython
from mmsat.buffers cimport Stack

cdef int NONE, UNSET, HOLDS, FAILS

@cython.final
cdef class Learner:
    cdef Stack value, first_use, uses, place, level, reason, seen, trail, clauses, draft
    cdef int decisions, conflicts, head
    cdef long long work
    cdef bint refuted
    cdef int reset(self) except -1
    cdef int new_literal(self) except -1
    cdef bint is_propagated(self, int literal) noexcept
    cdef int add_draft(self, int choice) except -1
    cdef int propagate(self) except -1
    cdef int _keep_draft(self) except -1
    @cython.locals(count=int, last=int, index=int)
    cdef int _examine(self, int clause) except -1
    cdef int _assign(self, int literal, int reason) except -1
    @cython.locals(top=int, jump=int, pending=int, at=int, index=int, literal=int)
    cdef int _learn(self, int clause) except -1
    cdef void undo_to(self, int level) noexcept
