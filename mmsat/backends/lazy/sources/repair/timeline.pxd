cimport cython
from mmsat cimport buffers

cdef long long _GAP, _LAST_LABEL

@cython.final
cdef class Timeline:
    cdef int start, end
    cdef long long[::1] label
    cdef int[::1] earlier, later
    cdef void insert(self, int node, int after) noexcept
    cdef void remove(self, int node) noexcept
    @cython.locals(base="long long", count="long long", step="long long")
    cdef void _make_room(self, int after) noexcept
