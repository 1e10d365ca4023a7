cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution

cdef int INITIAL, READ, WRITE, NOBODY

@cython.final
cdef class Replay:
    cdef Execution execution
    cdef int[::1] agreed, memory
    cdef unsigned char[::1] placed

    @cython.locals(index=int, expected=int)
    cdef void check_members(self, const int[::1] order, int members, int thread)
    @cython.locals(index=int, event=int)
    cdef int _find_stranger(self, const int[::1] order, int members, int thread) noexcept nogil
    @cython.locals(event=Py_ssize_t)
    cdef void _clear(self) noexcept nogil
    @cython.locals(read=int, own_write="int[::1]")
    cdef void check_reads(self, const int[::1] order, bint forwarding)
    @cython.locals(index=int, event=int, writes=int, seen=int, current=int, stale=int, own=int, pending=int)
    cdef int _find_stale_read(self, const int[::1] order, bint forwarding, int[::1] own_write) noexcept nogil
    @cython.locals(location=int, value="long long", write=int)
    cdef void check_finals(self)
    @cython.locals(write=int)
    cdef void check_agreement(self, const int[::1] order, bint first)
    @cython.locals(index=int, event=int)
    cdef int _find_dissent(self, const int[::1] order, bint first) noexcept nogil
