cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef int ACCESS, _RMW, DIFFERS, FENCE, INITIAL, NO_SOURCE, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE, TRUE, _SIEVE

@cython.final
cdef class Choices:
    cdef readonly Trace trace
    cdef readonly list clauses
    cdef readonly bint contradicted
    cdef dict variables, options, writers, finals, initials
    cpdef int event(self, int event, int kinds) except -1
    @cython.locals(literal=int)
    cpdef forbid(self, list literals)
    cpdef int happened(self, int event) except 0
    cpdef int group_of(self, int event) noexcept
    @cython.locals(is_pinned=bint)
    cpdef bint has_source(self, int event) noexcept
    cpdef int precedes(self, order, int first, int second) except 0
    cpdef dict sources(self, int read)
    @cython.locals(write=int, e=int)
    cpdef list possible_sources(self, int read)
    cpdef list writes_of(self, int location, long long value)
    cdef bint _is_unknown(self, int location) noexcept
    cdef _tie_to_initial(self, dict options, int location, long long value, bint differs)
    cpdef dict last_writes(self, order, int location)
    @cython.locals(notify=int)
    cpdef dict wakers(self, int wait)
    @cython.locals(same_thread=bint)
    cdef list reservations_around(self, int write)
    cdef _choose(self, key, list events, int when)
    cdef int _variable(self, key) except 0
    @cython.locals(event=int)
    cdef list _events_at(self, int location, int kinds)
    @cython.locals(read=int, value="long long", event=int)
    cdef _find_writers(self, list reads)
