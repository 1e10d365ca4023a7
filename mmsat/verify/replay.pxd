cimport cython
from mmsat cimport buffers
from mmsat.verify.execution cimport Execution
from mmsat.verify.orders cimport LoadedOrder

cdef int INITIAL, NO_SOURCE, READ, WRITE, NOBODY, _RMW

@cython.final
cdef class Replay:
    cdef Execution execution
    cdef int[::1] agreed, memory

    @cython.locals(read=int, write=int, own_write="int[::1]")
    cdef void check(self, LoadedOrder order, bint forwarding, bint first)
    @cython.locals(
        index=int, event=int, reads=int, writes=int, seen=int, current=int, own=int, forwarded=int
    )
    cdef int _find_stale_read(self, LoadedOrder order, int[::1] own_write) noexcept nogil
    @cython.locals(index=int, event=int)
    cdef int _find_dissent(self, LoadedOrder order, bint first) noexcept nogil
    @cython.locals(index=int, event=int, pin=int)
    cdef void check_writes(self, LoadedOrder order)
    @cython.locals(write=int)
    cdef check_reservations(self)
    @cython.locals(location=int, value="long long", write=int)
    cdef void check_finals(self)
