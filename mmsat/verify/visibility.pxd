cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.verify.execution cimport Execution
from mmsat.verify.orders cimport LoadedOrder

cdef int INITIAL, READ, WRITE, NOBODY, _NEVER

@cython.locals(check=_Check, read=int)
cpdef check_visibility(LoadedOrder order, visibility)

@cython.final
cdef class _Check:
    cdef LoadedOrder order
    cdef Execution execution
    cdef Trace trace
    cdef int[::1] position, number, first_stale, following, first, ends, origins, clock
    cdef int begin
    cdef Stack starts, stale
    @cython.locals(index=int, event=int, reads=bint, writes=bint)
    cdef _survey(self)
    cdef inline int _source_position(self, int read) noexcept
    cdef int find_by_session(self) except -2
    @cython.locals(origins=Stack, reader=int, tries=int, position=int)
    cdef int find_by_sources(self) except -2
    cdef int _list_origins(self, int reader, int[::1] read_by, Stack origins) except -1
    cdef bint _misses_any(self, int read, Stack origins, dict written) except -1
    @cython.locals(index=int, event=int, is_own=bint, counts=bint, later=int)
    cdef void _link_writes(self, int session, int begin, int end) noexcept
    cdef void _unlink_writes(self, int end) noexcept
    cdef inline int _first_missed(self, int read) noexcept
    @cython.locals(opening="int[::1]", horizon="int[::1]", session=int)
    cdef int find_by_clocks(self) except -2
    @cython.locals(index=int)
    cdef tuple _find_spans(self)
    @cython.locals(group=int, seen=int, step=int, index=int, found=int, is_own=bint)
    cdef int _find_missing(self, int session, int opening, int horizon) except -2
    @cython.locals(count=int, group=int, groups=int, index=int)
    cdef _list_steps(self)
