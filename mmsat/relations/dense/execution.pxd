cimport cython
from mmsat cimport buffers
from mmsat.relations.dense cimport matrix
from mmsat.relations.dense.matrix cimport Matrix
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, INITIAL, INITIAL_WRITE, NO_SOURCE, NONE, READ, UNCERTAIN, WRITE
cdef int _OMITTED, _OPEN, _PRESUMED, _HAPPENED

@cython.final
cdef class Nodes:
    cdef readonly Trace trace
    cdef readonly bint for_views
    cdef readonly int size
    cdef readonly int[::1] kind, sort, thread, location, initial, group
    @cython.locals(initial=int)
    cdef _number(self)
    @cython.locals(own="unsigned long long", other="unsigned long long")
    cdef Matrix identity_on(self, events, int thread)
    cpdef int of_source(self, int read, int source) noexcept
    cpdef int event(self, int node) noexcept
    @cython.locals(both_write=bint)
    cpdef bint are_rivals(self, int write, int other) noexcept

@cython.final
cdef class PartialExecution:
    cdef readonly Nodes nodes
    cdef readonly Matrix candidates, order
    cdef readonly bint has_open_events, has_open_sources
    cdef int[::1] fates
    cpdef bint may_happen(self, int node) noexcept
    cpdef bint happened(self, int node) noexcept
    cpdef bint surely_happened(self, int node) noexcept
    cdef bint has_the_events_of(self, PartialExecution other) noexcept
    cpdef int source(self, int read) noexcept
    cpdef PartialExecution choosing(self, int read, int source)
    cpdef PartialExecution matching_values(self)
    cpdef PartialExecution ordering(self, int earlier, int later)
    cpdef PartialExecution settling(self, int event, bint happened)
    cpdef PartialExecution with_candidates(self, Matrix candidates)
    cpdef PartialExecution with_order(self, Matrix order)
    @cython.locals(other=PartialExecution)
    cdef PartialExecution _copy(self)
    cdef PartialExecution _survey(self)
    cdef _offer_all_writes(self, int read)
    cdef bint _fits(self, int read, int source) except -1
