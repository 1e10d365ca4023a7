cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, growing
from mmsat.formats.commits.effects cimport Effect
from mmsat.formats.numbering cimport Numbering

cdef int NONE

@cython.final
cdef class Sites:
    cdef buffers.Stack threads, sites, codes, latest
    cdef long long[::1] pcs
    cdef Numbering words, places
    cdef list effects
    cdef int skip_line(self) except -1
    @cython.locals(key="long long", place=int, site=int)
    cdef Effect add_line(self, int thread, unsigned long long pc, long long word, long long xlen)
    @cython.locals(code=int, site=int)
    cdef int _add_site(self, unsigned long long pc, long long key) except -1
