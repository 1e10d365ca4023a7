cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.formats.draft cimport Draft
from mmsat.formats.numbering cimport Numbering

cdef int MAX_LOCATIONS, NONE
cdef unsigned long long _ALL_BITS

@cython.final
cdef class Memory:
    cdef Draft draft
    cdef unsigned char[::1] widest
    cdef Numbering words
    cdef Stack covered, cuts
    cdef long long[::1] address
    cdef int[::1] seen, first, atom_at, size
    cdef list names
    cdef dict misaligned, word_names
    cdef object layout
    @cython.locals(shape=int, word=int, offset=int, address="unsigned long long", bit=int)
    cdef int cover(self, int place, int size, bint bytewise) except -1
    cdef bint is_misaligned(self, int place, int size) noexcept
    @cython.locals(sizes=Stack, word=int, byte=int, size=int, place=int)
    cdef int divide(self) except -1
    @cython.locals(address="unsigned long long")
    cdef int location(self, int place, int offset, int before) except -2
    @cython.locals(address="unsigned long long", word=int)
    cdef bint overlaps(self, int cell) except -1
    @cython.locals(numbers=Numbering, spare="long long", place=int)
    cdef int _find_addresses(self) except -1
    @cython.locals(offset=int)
    cdef bint _is_near_an_address(self, long long word) except -1
    cdef int _atom(self, unsigned long long address) except -2
    cdef int _add_atom(self, unsigned long long address, int size) except -1
    cdef int _add(self, name, unsigned long long address, int size) except -1

@cython.locals(size=int)
cdef int _atom_size(int cuts, int byte) noexcept
