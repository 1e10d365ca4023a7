cimport cython
from mmsat cimport buffers

cdef int _LOCATION, _LOADED, _STORED, _CHUNK, NONE, RMW, _DEPENDENCIES
cdef list _DEPENDENCY_WORDS, _MARKS
cdef bytes _DIGITS
cdef int[::1] _reserved, _sizes, _offsets
cdef long long[::1] _masks

@cython.final
cdef class _Page:
    cdef unsigned char[::1] letters
    cdef int used
    cdef void letter(self, unsigned char letter) noexcept
    @cython.locals(letter="unsigned char")
    cdef void word(self, bytes word)
    cdef void number(self, unsigned long long number) noexcept
    cdef void hexadecimal(self, unsigned long long number)
    cdef str tear_off(self)

@cython.final
cdef class History:
    cdef bint stamped, sized, interleaved, annotated
    cdef list forms
    cdef readonly int capacity
    cdef int size, clock, threads
    cdef unsigned char[::1] form, span, sort, paired
    cdef int[::1] thread, location, begin, end, reads, label
    cdef long long[::1] loaded, stored
    cdef void annotate(self)
    cdef int dependency(self, int event, int dependency) noexcept
    cdef void set_dependency(self, int event, int dependency, int read) noexcept
    cdef long long mask(self, int event) noexcept
    @cython.locals(same=bint)
    cdef long long overlap(self, int event, int other) noexcept
    cdef long long over(self, long long old, int write, long long mask) noexcept
    cdef int start(self, int thread, int form, int location, long long stored) noexcept
    cdef void finish(self, int event) noexcept
    cpdef str text(self)
    cdef int[::1] _order(self)
    @cython.locals(read=int, labels=int)
    cdef void _label(self, int[::1] order)
    @cython.locals(read=int, sort=int)
    cdef void _write_words(self, int event, _Page page)
    cdef void _write_location(self, int event, _Page page)
    cdef void _write_value(self, int event, long long value, _Page page)
    @cython.locals(form=bytes, letter="unsigned char")
    cdef void _write(self, int event, _Page page)
