cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links

cdef int ACCESS, NO_SOURCE, NONE
cdef object PO, BY_SOURCE, BY_LOCATION

@cython.final
cdef class Steps:
    cdef Trace trace
    cdef Links links
    cdef Edges edges
    cdef int[::1] sources, carried
    cdef inline bint _has(self, unsigned long long mask, int event) noexcept
    cdef int[::1] links_of(self, step)
    cdef int[::1] keep(self, int[::1] ports, unsigned long long own, unsigned long long other)
    cdef int[::1] keep_foreign(self, int[::1] ports)
    cdef inline bint _reads_own(self, int read) noexcept
    cdef inline int _leaving(self, int[::1] ports, int event) except -2
    cdef int[::1] hop(self, int[::1] ports, int[::1] origins, unsigned long long wanted)
    cdef int[::1] read(self, int[::1] ports, bint own, unsigned long long wanted)
    cdef int[::1] depend(self, int[::1] ports, int dependency, unsigned long long wanted)
    @cython.locals(carried=int, receives=bint, still_open=bint, skips_group=bint, received=int)
    cdef int[::1] chain(self, int[::1] ports, step, unsigned long long wanted, unsigned long long covering, bint turns)
    @cython.locals(through="unsigned long long", by_source=bint, by_location=bint)
    @cython.locals(released=int, held=int, run=int, own_run=int)
    cdef int[::1] along(self, int[::1] ports, term, unsigned long long wanted)
    cdef int[::1] within_groups(self, int[::1] ports, unsigned long long wanted)
    cdef int[::1] relays_at_heads(self, Edges pairs)
    cdef across(self, int[::1] ports, Edges pairs, int[::1] arrivals)
