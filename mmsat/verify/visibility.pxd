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
    cdef int[::1] position, number
    cdef Stack starts, stale
    @cython.locals(index=int, event=int, reads=bint, writes=bint)
    cdef _survey(self)
    cdef inline int _source_position(self, int read) noexcept
    cdef int find_by_session(self) except -2
    @cython.locals(following="int[::1]", first="int[::1]", origins=Stack, reader=int, tries=int, position=int)
    cdef int find_by_sources(self) except -2
    cdef int _list_origins(self, int reader, int[::1] read_by, Stack origins) except -1
    cdef bint _misses_any(self, int read, Stack origins, dict written) except -1
    @cython.locals(index=int, event=int, is_own=bint, counts=bint, later=int)
    cdef tuple _next_writes(self, int session)
    cdef inline int _first_missed(self, int read, int[::1] following, int[::1] first) noexcept
    @cython.locals(ends="int[::1]", origins="int[::1]", following="int[::1]", first="int[::1]")
    @cython.locals(session=int, group=int, seen=int, step=int, is_own=bint)
    cdef int find_by_clocks(self) except -2
    @cython.locals(count=int, group=int, groups=int, index=int)
    cdef tuple _list_steps(self)
