cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order cimport guess, hints, timing
from mmsat.backends.lazy.order.guess cimport Guess
from mmsat.backends.lazy.order.lemmas cimport Lemmas
from mmsat.backends.lazy.order.scheduler cimport Scheduler
from mmsat.backends.lazy.order.search cimport Search
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport holding
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.reservations cimport Reservations

cdef int ACCESS, DONE, NONE, REFUTED, SMALL, LARGE, WRITE

@cython.final
cdef class _Engine:
    cdef Trace trace
    cdef Links links
    cdef int[::1] hint
    cdef bint is_brief, tries_sessions
    @cython.locals(engine=_Engine)
    cdef _conflict_among(self, list suspects)
    cdef int[::1] _times(self, family, source)
    cdef Blocks blocks
    cdef object model, budget, solver
    cdef Reservations reservations
    cdef dict graphs, guesses, known
    cdef decide(self)
    cdef _order(self, list groups, dict orders)
    @cython.locals(by_time=Guess)
    cdef Guess _guess(self, family, int thread, strategy)
