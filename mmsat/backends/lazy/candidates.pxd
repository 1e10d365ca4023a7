cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.trace.written cimport FirstWrites

cdef int DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE, NONE, _BATCH

@cython.final
cdef class Candidates:
    cdef Trace trace
    cdef readonly int value_count, open_count, unwritten
    cdef readonly bint impossible_final
    cdef readonly int[::1] wrote, read, writers, sources
    cdef FirstWrites first_writes
    cpdef int number(self, int location, long long value) noexcept
    cdef int first_write(self, int location, long long value) noexcept
    cdef int value_of(self, int write, int location) noexcept
    @cython.locals(matches=bint)
    cdef bint serves(self, int write, int read) noexcept
    cdef _number_writes(self)
    @cython.locals(pin=int, names_initial=bint, misfits=bint)
    cdef _match_reads(self)
    cdef bint _has_impossible_final(self)
