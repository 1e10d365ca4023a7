cimport cython
from mmsat cimport buffers
from mmsat.workloads.history cimport History

cdef int ACCESS, FENCE, NONE, READ, WRITE, ADDR, DATA, CTRL, RMW, _REFETCH
cdef unsigned long long ATOMICS

@cython.final
cdef class Ordering:
    cdef History history
    cdef int[::1] previous
    cdef unsigned char[::1] pending, fenced
    cdef long long[::1] awaited
    cdef bint forwards, partial, overwrite, reread, own_atomic, pair
    cdef bint address, data, control, forwarding, after_address, refetch
    @cython.locals(sort=int, kind=int)
    cdef void _tabulate(self, processor)
    cdef int blocker(self, int event, int oldest) noexcept
    @cython.locals(left="long long", unwritten="long long", shared="long long")
    cdef long long forwarded(self, int read, int oldest, long long mask) noexcept
    @cython.locals(writes=bint, refetched=bint, addresses=bint)
    cdef int _by_dependency(self, int event, int oldest) noexcept
    @cython.locals(awaited="long long", fenced=int, sort=int)
    cdef int _by_sort(self, int event, int oldest) noexcept
    @cython.locals(paired=bint, unwritten="long long", blocker=int)
    cdef int _by_location(self, int event, int oldest) noexcept
    cdef int _before_reading(self, int read, int write) noexcept
    cdef int _operand(self, int event, bint address, bint data, bint control) noexcept
    cdef bint _awaits(self, int event, int dependency) noexcept
