cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order cimport guess, hints, timing
from mmsat.backends.lazy.order.guess cimport Guess
from mmsat.backends.lazy.order.lemmas cimport Lemmas
from mmsat.backends.lazy.order.scheduler cimport Scheduler
from mmsat.backends.lazy.order.search cimport Search
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.reservations cimport Reservations

cdef int ACCESS, DONE, NO_SOURCE, NONE, REFUTED, SMALL, LARGE, WRITE

@cython.locals(event=int)
cdef int[::1] _with_pinned_writes(Trace trace, int[::1] sources)

@cython.final
cdef class _Engine:
    cdef Trace trace
    cdef Links links
    cdef int[::1] hint
    cdef bint is_brief
    cdef int[::1] _times(self, family, source)
    cdef Blocks blocks
    cdef object model, budget, solver
    cdef Reservations reservations
    cdef dict graphs, guesses, known
    cdef decide(self)
    cdef _order(self, list groups, dict orders)
    @cython.locals(by_time=Guess)
    cdef Guess _guess(self, family, int thread, strategy)
