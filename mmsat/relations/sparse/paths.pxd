cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse cimport stamps
from mmsat.relations.sparse.channels cimport Channels
from mmsat.relations.sparse.edges cimport Edges
from mmsat.relations.sparse.links cimport Links
from mmsat.relations.sparse.steps cimport Steps

ctypedef unsigned long long Sorts

cdef int INITIAL, NO_SOURCE, WRITE, NONE
cdef Sorts EVENTS
cdef object PO, PO_LOC, PO_RT, RT, SUPERSEDED, RF, RFE, RFI, FOREIGN, CO, FR, SI
cdef dict _DEPENDENCIES

@cython.final
cdef class _Ends:
    cdef int[::1] nodes, also
    cdef unsigned char[::1] own
    cdef bint grow, whole

@cython.final
cdef class Paths:
    cdef Trace trace
    cdef Edges edges
    cdef Steps steps
    cdef Channels channels
    cdef dict known
    cdef bint grouped
    cdef list crossings
    cdef int[::1] superseding
    @cython.locals(starts=Sorts, ends=Sorts, targets=_Ends)
    cdef add(self, branch, int location)
    cdef inline bint _has(self, Sorts mask, int event) noexcept
    @cython.locals(here=bint)
    cdef int[::1] members(self, Sorts mask, int location)
    cdef _attach(self, int[::1] ports, int location)
    cdef inline bint _repeats(self, int[::1] ports, int event, Sorts wanted) noexcept
    cdef int[::1] follow(self, relation, int[::1] ports, Sorts wanted)
    cdef _starred(self, relation)
    cdef int[::1] _step(self, step, int[::1] ports, Sorts wanted)
    cdef int[::1] _cross(self, term, int[::1] ports)
    cdef _Ends _ending_at(self, int[::1] nodes)
    cdef _Ends _growing(self)
    cdef int[::1] _joined(self, int[::1] first, int[::1] second, Sorts wanted)
    @cython.locals(needed=Sorts, joint=_Ends)
    cdef _lead(self, relation, int[::1] ports, Sorts wanted, _Ends ends)
    cdef _arrive(self, int[::1] ports, Sorts wanted, _Ends ends)
    cdef inline int _arrive_at(self, int port, int event, _Ends ends) except -1
    @cython.locals(useful=Sorts, opening=Sorts, entry=int)
    cdef int[::1] _close(self, closure, int[::1] ports, Sorts wanted, bint reflexive)
    cdef _close_over_members(self, body, int[::1] members, Sorts everywhere)
    cdef _loop(self, body, int[::1] entries, Sorts wanted, _Ends ends)
    cdef _supersede(self, int[::1] entries, _Ends ends)
    cdef int _saw(self, int event) noexcept
    cdef int _before_all(self, int[::1] members) except -1
