cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits
from mmsat.formats.draft cimport Draft

cdef unsigned long long _ALL_BITS

@cython.locals(event=int, location=int, size=int)
cdef unsigned char[::1] widest(Draft draft)
@cython.locals(most=int)
cdef int size_of(Draft draft, int event, unsigned char[::1] widest) noexcept
cdef int _named_size(Draft draft, int event) noexcept
@cython.locals(width=int)
cdef int _check(Draft draft, int event, int size) except -1
@cython.locals(address="unsigned long long", offset=int)
cdef bint _covers_another(Draft draft, int location, int size) except -1
