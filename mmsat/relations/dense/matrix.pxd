cimport cython
from mmsat cimport buffers

cdef unsigned long long _ALL, _DE_BRUIJN
cdef int NONE, _UNSEEN, _CLOSED, _EXPANDED
cdef long long[::1] _bit
cdef int[::1] _place

@cython.locals(place=int)
cdef _fill_tables()
cdef int _lowest(unsigned long long word) noexcept
cpdef Matrix empty(int size)
@cython.locals(matrix=Matrix)
cdef Matrix _blank(int size, Py_ssize_t rows)
cpdef Matrix from_rows(rows)

@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Matrix:
    cdef readonly int size
    cdef Py_ssize_t width
    cdef long long[::1] words
    cpdef bint has(self, int before, int after) noexcept
    cpdef int next_in_row(self, int node, int start) noexcept
    @cython.locals(wanted="long long")
    cdef int next_in_both(self, int node, Matrix other, int row, int start) noexcept
    @cython.locals(octets=bytearray, place=int)
    cpdef row(self, int node)
    @cython.locals(node=int)
    cpdef list rows(self)
    cpdef leading_to(self, mask)
    cpdef bint is_empty(self) noexcept
    cpdef bint is_irreflexive(self) noexcept
    cpdef bint equals(self, Matrix other) noexcept
    cpdef Matrix copy(self)
    cpdef Matrix union(self, Matrix other)
    cpdef Matrix intersection(self, Matrix other)
    cpdef Matrix difference(self, Matrix other)
    cpdef Matrix then(self, Matrix other)
    cpdef Matrix ending_in(self, Matrix members)
    cpdef Matrix times(self, Matrix members)
    cpdef Matrix inverse(self)
    cpdef Matrix domain(self)
    cpdef Matrix closure(self)
    cpdef void add(self, int before, int after) noexcept
    cdef void remove(self, int before, int after) noexcept
    cdef void add_row(self, int node, Matrix other, int row) noexcept
    cdef void clear_row(self, int node) noexcept
    @cython.locals(octets=bytes, word="long long", place=int)
    cpdef set_row(self, int node, mask)
    @cython.locals(depth=int, count=int, node=int)
    cpdef int[::1] close(self, among)
    @cython.locals(index=Py_ssize_t, step=int)
    cdef void _close_row(self, int node, Matrix marks) noexcept
    @cython.locals(word="long long", node=int)
    cdef long long _diagonal(self, int index) noexcept
