cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport stamps
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links

cdef int INITIAL, NO_SOURCE, WRITE, NONE
cdef unsigned long long ANY
cdef object PO, PO_LOC, PO_RT, RF, SUPERSEDED

@cython.final
cdef class Paths:
    cdef Trace trace
    cdef Links links
    cdef Edges edges
    cdef int[::1] sources, carried, superseding
    cdef int location
    @cython.locals(starts="unsigned long long", ends="unsigned long long")
    cdef add(self, strand, int location)
    cdef bint _has(self, unsigned long long mask, int event) noexcept
    @cython.locals(here=bint)
    cdef bint _is_member(self, unsigned long long mask, int event) noexcept
    cdef int[::1] _links_of(self, step)
    cdef int[::1] _members(self, unsigned long long mask)
    cdef _attach(self, int[::1] ports, unsigned long long ends)
    cdef int[::1] _follow(self, relation, int[::1] ports, unsigned long long wanted)
    cdef int[::1] _keep(self, int[::1] ports, unsigned long long own, unsigned long long other)
    cdef _join(self, int[::1] joined, int[::1] ports)
    cdef int[::1] _hop(self, int[::1] ports, int[::1] origins)
    @cython.locals(carried=int)
    cdef int[::1] _chain(self, int[::1] ports, int[::1] links, unsigned long long wanted, unsigned long long covering, bint turns)
    cdef int[::1] _close(self, body, int[::1] ports)
    cdef _close_over_members(self, body, int[::1] members, unsigned long long everywhere)
    cdef _loop(self, body, int[::1] entries, int[::1] exits)
    cdef int _arrive(self, int port, int entry, int exit_) except -1
    cdef _supersede(self, int[::1] entries, int[::1] exits)
    cdef int _saw(self, int event) noexcept
    cdef int _before_all(self, int[::1] exits) except -1
