cimport cython
from mmsat cimport buffers

cdef int _LOCATION, _LOADED, _STORED, _CHUNK

@cython.final
cdef class _Page:
    cdef unsigned char[::1] letters
    cdef int used
    cdef void letter(self, unsigned char letter) noexcept
    @cython.locals(letter="unsigned char")
    cdef void word(self, bytes word)
    cdef void number(self, unsigned long long number) noexcept
    cdef str tear_off(self)

@cython.final
cdef class History:
    cdef bint stamped, interleaved
    cdef list forms
    cdef int size, clock, threads
    cdef unsigned char[::1] form
    cdef int[::1] thread, location, begin, end
    cdef long long[::1] loaded, stored
    cdef int start(self, int thread, int form, int location, long long stored) noexcept
    cdef void finish(self, int event) noexcept
    cpdef str text(self)
    cdef int[::1] _order(self)
    @cython.locals(form=bytes, letter="unsigned char")
    cdef void _write(self, int event, _Page page)
