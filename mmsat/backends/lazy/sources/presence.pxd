cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.relations.sparse.links cimport Links
from mmsat.trace.columns cimport Trace

cdef int CERTAIN, IDLE, OPTIONAL, DIFFERS, NO_SOURCE, NONE, READ, UNCERTAIN

@cython.final
cdef class Presence:
    cdef Trace trace
    cdef Candidates candidates
    cdef Links links
    cdef readonly unsigned char[::1] status
    cdef readonly int[::1] sources
    cdef readonly list optional, idle, sourceless
    cdef readonly dict needed_by
    cdef readonly int unwritten
    cpdef bint may_read(self, int read)
    @cython.locals(event=int, source=int)
    cpdef dict reasons(self, int[::1] sources, list given)
    @cython.locals(is_pinned=bint)
    cdef int _follows(self, int event, int[::1] sources) noexcept
    cdef _need(self, int event, int reason, int[::1] sources, dict reasons)
    @cython.locals(event=int)
    cdef _settle(self)
    @cython.locals(event=int, value=int)
    cdef _find_optional(self, list uncertain)

cdef unsigned char[::1] _wanted_values(Trace trace, Candidates candidates, unsigned char[::1] status)
