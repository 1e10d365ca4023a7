cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, FENCE, INITIAL, NO_SOURCE, READ, SORT, UNCERTAIN, WRITE, OWN, NOBODY
cdef int _KINDS, _SLOW_ENOUGH_TO_TIME
cdef long long NO_END

@cython.final
cdef class Execution:
    cdef Trace trace
    cdef object budget
    cdef int size, track_count
    cdef const int[::1] source
    cdef unsigned char[::1] kind, _is_open
    cdef readonly long long[::1] initial
    cdef int[::1] census, _track, _own_write, _release
    cdef bint pins_writes, _has_tracks, _has_own_writes, _has_releases

    cdef void tick(self)
    cdef flaw(self, int event, str what)
    @cython.locals(total=int, kind=int, own=int, others=int)
    cdef int count(self, bytes members, int thread) except -1
    cdef int role(self, int event, int thread) noexcept nogil
    @cython.locals(event=int, entry=int, totals=int)
    cdef void _take_census(self)
    @cython.locals(event=int)
    cdef void _omit(self, label)
    @cython.locals(event=int)
    cdef void _check_whole_groups(self)
    @cython.locals(event=int, location=int, reads_it=bint)
    cdef void _settle_initial_values(self)
    cdef void _settle(self, int location, long long value) noexcept
    cdef inline bint _takes_any_initial(self, int read) noexcept
    @cython.locals(event=int, source=int, pinned=bint, value="long long")
    cdef int _find_bad_source(self) noexcept
    cdef inline bint _can_feed(self, int write, int read) noexcept
    @cython.locals(event=int, pairs="long long", locations=int)
    cdef int[::1] tracks(self)
    @cython.locals(event=int, index=int, count=int, location=int)
    cdef int _number_tracks(self, int[::1] track) except -1
    @cython.locals(event=int)
    cdef int[::1] by_thread(self)
    @cython.locals(event=int, thread=int)
    cdef int[::1] thread_starts(self)
    @cython.locals(event=int, write=int)
    cdef int[::1] own_writes(self)
    cdef int[::1] releases(self)
    @cython.locals(event=int, thread=int, low=int, high=int)
    cdef void _find_releases(self, int[::1] release)
    @cython.locals(low=int, high=int, stride=int, middle=int)
    cdef int _nearest_begun(self, int[::1] stack, int bottom, int top, long long time) noexcept
