cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef int WRITE
cdef unsigned long long _SPREAD, _WORD

@cython.locals(mixed=cython.ulonglong)
cpdef unsigned long long hash_of(int location, long long value) noexcept

@cython.final
cdef class FirstWrites:
    cdef Trace trace
    cdef int[::1] table
    cdef int touched
    @cython.locals(bucket=Py_ssize_t)
    cdef int add(self, int write) noexcept
    cdef int find(self, int location, long long value) noexcept
    @cython.locals(event=int)
    cdef void prefetch(self, int start, int stop, long long[::1] values) noexcept
    @cython.locals(writes=Py_ssize_t, event=int)
    cdef Py_ssize_t _count_writes(self) noexcept
    @cython.locals(bucket=Py_ssize_t, write=int)
    cdef inline Py_ssize_t _bucket(self, int location, long long value) noexcept
    cdef inline Py_ssize_t _home(self, int location, long long value) noexcept
