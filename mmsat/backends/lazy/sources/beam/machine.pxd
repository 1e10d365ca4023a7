cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.beam.chains cimport Chains
from mmsat.backends.lazy.sources.beam.program cimport Program
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace

cdef int BLOCKED, DIFFERS, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE, FINAL, NONE, DEAD, _QUEUED

@cython.final
cdef class Machine:
    cdef Trace trace
    cdef readonly Program program
    cdef Chains chains
    cdef int placed, memory, queue, checksum
    cdef readonly int size
    cdef int[::1] rows
    cdef int[::1] order
    cdef Stack varying
    cdef unsigned char[::1] varies
    cdef void start(self, int at) noexcept
    cpdef int[::1] replay(self, int[::1] moves)
    cdef inline bint is_placed(self, int at, int position) noexcept
    cdef bint has_run_out(self, int at) noexcept
    @cython.locals(location=int, token=int)
    cdef bint may_end(self, int at) except -1
    @cython.locals(is_same=bint, is_elsewhere=bint)
    cdef bint _outbids(self, int at, int update, int other) noexcept
    @cython.locals(is_rival=bint)
    cdef bint is_uncontested(self, int at, int position, int sight) noexcept
    cdef bint can_wait(self, int at, int position) noexcept
    cdef inline bint _affects(self, int at, int position, int other) noexcept
    cdef bint can_move(self, int at, int position) noexcept
    cdef bint move(self, int at, int position) noexcept
    cdef void _settle(self, int at) noexcept
    @cython.locals(idle=bint)
    cdef inline bint _is_free(self, int at, int position) noexcept
    cdef bint _is_last_use(self, int at, int position, int token) noexcept
    cdef inline bint _can_go(self, int at, int position) noexcept
    cdef inline bint _is_ready(self, int at, int position) noexcept
    cdef inline bint _matches(self, int at, int position) noexcept
    cdef inline bint _serves(self, int token, int wanted) noexcept
    cdef void _place(self, int at, int position) noexcept
    cdef inline void _remember(self, int at, int location, int token) noexcept
    cdef void note_change(self, int location) noexcept
    cdef int _alive(self, int at, int token) noexcept
    cdef inline bint _has_reader(self, int at, int token) noexcept
    cdef bint _orphans(self, int at, int lost, int given) noexcept
    @cython.locals(last=bint)
    cdef bint _is_due(self, int at, int position) noexcept
    @cython.locals(served=bint)
    cdef bint _is_called_for(self, int at, int position) noexcept
    cdef int queue_end(self, int at) noexcept
    cdef int _queue_from(self, int at, int location) noexcept
    cdef bint _is_asleep(self, int at, int position) noexcept
    cdef void _enqueue(self, int at, int position) noexcept
    cdef bint _wakes_as_told(self, int at, int position) noexcept
    cdef void _wake(self, int at, int position) noexcept

cdef int _scramble(long long token) noexcept
