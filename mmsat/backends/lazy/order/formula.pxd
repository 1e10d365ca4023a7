cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order.guess cimport Guess
from mmsat.backends.lazy.order.write_order cimport WriteOrder
from mmsat.buffers cimport Stack
from mmsat.relations.sparse.blocks cimport Blocks

cdef int NONE, REFUTED, REPAIRED, STUCK, UNDECIDED, _ROOM

@cython.final
cdef class Formula:
    cdef Blocks blocks
    cdef WriteOrder order
    cdef Guess guess
    cdef int[::1] _first_into
    cdef Stack earlier, holds, reasons, next_into, first_use, literals, next_use, clause_at, starts
    cdef int contradicted
    cdef int variable_count(self) noexcept nogil
    cdef int clause_count(self) noexcept nogil
    cdef int first_into(self, int head) noexcept nogil
    cdef int literal(self, int first, int second) noexcept nogil
    cdef bint puts_before(self, int head, int slot) noexcept nogil
    cdef int deny(self, int first, int second) except -1 nogil
    cdef int _new_literal(self, int first, int second, bint holds) except -1 nogil
    cdef int close_clause(self) except -1 nogil
    cdef bint is_ruled_out(self, int literal) noexcept nogil
    cdef bint _flip_likeliest(self, int clause) noexcept nogil
    cdef void assign(self, int literal) noexcept nogil
    cdef bint _can_flip(self, int literal) noexcept nogil
    cdef bint _holds_without(self, int clause, int use) noexcept nogil
    cdef list clause(self, int clause)
    cdef list clauses_with(self, int literal)
