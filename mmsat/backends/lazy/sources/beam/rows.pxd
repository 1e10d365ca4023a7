cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.beam.machine cimport Machine

cdef int _MAX_ITEMS, _FEW_LOCATIONS

@cython.final
cdef class Rows:
    cdef Machine machine
    cdef int stride, most, capacity, tolerated
    cdef bint make_room(self, int row) except -1
    cdef int copy(self, int row, int target) noexcept
    cdef bint covers(self, int row, int other) noexcept
    @cython.locals(mixed=cython.ulonglong)
    cdef int bucket(self, int row, int buckets) noexcept
    cdef void keep_only(self, int count) noexcept
    cdef bint _spread(self, int column, int count) noexcept
    cdef int[::1] save(self, int count)
    cdef restore(self, int[::1] saved)
