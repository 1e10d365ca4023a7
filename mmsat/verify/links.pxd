cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.verify.execution cimport Execution

cdef int ACCESS, INITIAL, READ, SORT, WRITE, NOBODY
cdef object _NEXT, _NEXT_HERE, _NEXT_ELSEWHERE, _NEXT_SOURCE, _NEXT_WRITE, _OVERWRITER
cdef object _RF, _RFE, _RFI, _FOREIGN, _SUPERSEDED
cdef dict _DEPENDENCIES

@cython.final
cdef class Links:
    cdef Execution execution
    cdef int[::1] overwritten
    cdef Stack heads
    cdef dict starts
    cdef int start
    cdef begin(self, letter)
    @cython.locals(entry=int)
    cdef int add(self, int tail, int head) except -1
    @cython.locals(event=int, group="int[::1]")
    cdef _add_skips(self, bint here, unsigned long long sorts)
    cdef add_all(self, link)
    cdef _add_next(self, bint elsewhere)
    @cython.locals(event=int)
    cdef _add_next_groups(self)
    @cython.locals(event=int)
    cdef _add_rings(self)
    @cython.locals(accesses=bint)
    cdef bint _share_location(self, int first, int second) noexcept
    @cython.locals(is_news=bint)
    cdef add_next_here(self, bint new_source)
    cdef _add_reads(self, bint own, bint foreign, bint staying)
    cdef _add_superseded(self)
    cdef _add_overwrites(self, bint of_reads)
    cdef _add_dependencies(self, int dependency)
    @cython.locals(event=int, low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t, events="int[::1]")
    cdef _add_begun(self, bint first)
