cimport cython
from mmsat.backends.lazy.order.guesser cimport Guesser
from mmsat.backends.lazy.order.lemmas cimport Lemmas
from mmsat.backends.lazy.order.scheduler cimport Scheduler
from mmsat.backends.lazy.order.search cimport Search
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport holding
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.reservations cimport Reservations

cdef int DONE, NONE, REFUTED, LARGE

@cython.final
cdef class _Engine:
    cdef Trace trace
    cdef Links links
    cdef Blocks blocks
    cdef Guesser guesser
    cdef object model, budget, solver, visibility, horizons
    cdef Reservations reservations
    cdef dict graphs, known, successes
    cdef bint tries_sessions
    cdef decide(self)
    @cython.locals(guesser=Guesser, search=Search)
    cdef _sequential_order(self)
    cdef _order(self, list groups, dict orders)
    @cython.locals(graph=Graph)
    cdef Graph _graph(self, family)
    cdef _serialize_all(self, list groups, dict orders)
    cdef Graph _graph_for(self, family, strategy)
    @cython.locals(engine=_Engine)
    cdef _conflict_among(self, list suspects)
