cimport cython
from mmsat cimport buffers
from mmsat.workloads.chance cimport Dice, Turns
from mmsat.workloads.history cimport History

cdef int READ, WRITE, ACCESS, FENCE, UNCERTAIN, _BYTE_VALUES

@cython.final
cdef class _Bug:
    cdef int first, second, location, writes_at, reads_at
    cdef long long value
    cdef int take_over(self) noexcept

@cython.final
cdef class Run:
    cdef readonly object shape
    cdef readonly int threads, locations, memory_size, window, left
    cdef int values, names
    cdef double writes, fences, rmws, uncertain
    cdef readonly Dice dice
    cdef Turns turns
    cdef readonly History history
    cdef int[::1] stores, name
    cdef _Bug bug
    @cython.locals(kind=int, value="long long", name=int, event=int, spans=int)
    cdef int issue(self, int thread) noexcept
    @cython.locals(read=int)
    cpdef misread(self)
    cdef int _draw_kind(self) noexcept
    @cython.locals(count="long long")
    cdef long long _draw_value(self, int thread) noexcept
    @cython.locals(value="long long", values=int, _=int)
    cdef long long _draw_bytes(self) noexcept
    cdef void _plant(self, int kind, long long first_value, long long second_value) noexcept
