cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order cimport guess, hints, timing
from mmsat.backends.lazy.order.guess cimport Guess
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links

cdef int ACCESS, WRITE, SMALL

@cython.final
cdef class Guesser:
    cdef Trace trace
    cdef Links links
    cdef Blocks blocks
    cdef object model
    cdef dict guesses
    cdef int[::1] hint
    cdef bint has_hint, is_brief
    cdef bint stops_clocks(self, family) except -1
    cdef int[::1] by_time(self)
    @cython.locals(by_time=Guess, thread=int)
    cdef Guess guess(self, view, Graph graph, strategy, budget)
    cdef int[::1] _in_order(self, int[::1] times)
    cdef Guess _guess_from(self, int[::1] times, family)
    cdef bint _is_punctual(self, family) except -1
    cdef int[::1] _times(self, Graph graph, source, budget)
