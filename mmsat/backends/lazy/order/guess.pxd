cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport grouping
from mmsat.relations.sparse.blocks cimport Blocks

cdef int NONE

@cython.final
cdef class Guess:
    cdef int[::1] goals, keys, moments, rivals
    cdef Guess after(self, int[::1] first)
    cdef Guess by_location(self, Trace trace)
    @cython.locals(guess=Guess)
    cdef Guess with_rivals(self, Trace trace, Blocks blocks)

cdef Guess no_guess(Trace trace)
cdef Guess guess_from(int[::1] times, Trace trace, Blocks blocks, int kinds)
@cython.locals(event=int, guess=Guess)
cdef Guess punctual(int[::1] events, int[::1] times, Blocks blocks)
@cython.locals(highest=int)
cdef int[::1] in_order(int[::1] times)
cdef Guess _guess(int[::1] goals, int[::1] keys, int[::1] rivals)
