cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef int DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE, NONE, _BATCH
cdef unsigned long long _SPREAD, _WORD

@cython.locals(mixed=cython.ulonglong)
cpdef unsigned long long hash_of(int location, long long value) noexcept

@cython.final
cdef class Candidates:
    cdef Trace trace
    cdef readonly int value_count, open_count, unwritten
    cdef readonly bint impossible_final
    cdef readonly int[::1] wrote, read, writers, sources
    cdef int[::1] table
    cdef int touched
    cpdef int number(self, int location, long long value) noexcept
    cdef int first_write(self, int location, long long value) noexcept
    cdef int value_of(self, int write, int location) noexcept
    cdef bint serves(self, int write, int read) noexcept
    cdef inline Py_ssize_t _home(self, int location, long long value) noexcept
    cdef void _prefetch(self, int start, long long[::1] values) noexcept
    cdef Py_ssize_t _bucket(self, int location, long long value) noexcept
    cdef _number_writes(self)
    cdef _match_reads(self)
    cdef bint _has_impossible_final(self)
