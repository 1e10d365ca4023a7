cimport cython
from mmsat cimport buffers

cdef unsigned long long _MASK, _GAMMA, _FIRST_MIX, _SECOND_MIX

@cython.final
cdef class Dice:
    cdef unsigned long long state
    cdef long long bits(self) noexcept
    cdef int below(self, int limit) noexcept
    cdef double fraction(self) noexcept

@cython.final
cdef class Turns:
    cdef Dice dice
    cdef int threads, burst, current
    cdef bint skewed
    cdef int[::1] shares
    cdef int take(self) noexcept
    @cython.locals(low=int, high=int, middle=int)
    cdef int _draw(self) noexcept
