cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.trace.columns cimport Trace

cdef int CERTAIN, IDLE, OPTIONAL, DIFFERS, NO_SOURCE, NONE, READ, UNCERTAIN

@cython.final
cdef class Presence:
    cdef readonly unsigned char[::1] status
    cdef readonly int[::1] sources
    cdef readonly list optional, idle, sourceless
    cdef readonly dict needed_by
    cdef readonly int unwritten
    @cython.locals(event=int)
    cpdef dict reasons(self, int[::1] sources, list given)
    cdef _note_reasons(self, int[::1] sources, int read, dict reasons)
    @cython.locals(event=int)
    cdef _settle(self, Trace trace, Candidates candidates)
    @cython.locals(source=int)
    cdef _follow_sources(self, Trace trace, Candidates candidates)
    @cython.locals(event=int, value=int)
    cdef _find_optional(self, Trace trace, Candidates candidates, list uncertain)

cdef unsigned char[::1] _wanted_values(Trace trace, Candidates candidates, unsigned char[::1] status)
