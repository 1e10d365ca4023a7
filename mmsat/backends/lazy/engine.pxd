cimport cython
from mmsat.backends.lazy cimport guess, timing
from mmsat.backends.lazy.guess cimport Guess
from mmsat.backends.lazy.scheduler cimport Scheduler
from mmsat.backends.lazy.search cimport Search
from mmsat.trace cimport Trace
from mmsat.views.blocks cimport Blocks
from mmsat.views.graph cimport Graph
from mmsat.views.links cimport Links

cdef int DONE, REFUTED, SMALL, LARGE

@cython.final
cdef class _Engine:
    cdef Trace trace
    cdef Links links
    cdef Blocks blocks
    cdef object model, budget, solver
    cdef dict graphs, guesses
    cdef decide(self)
    @cython.locals(by_time=Guess)
    cdef Guess _guess(self, family, int thread, strategy)
