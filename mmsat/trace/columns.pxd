cimport cython
from mmsat cimport buffers

cdef int FENCE, SORT

@cython.final
cdef class Trace:
    cdef readonly int size, thread_count, location_count, kinds
    cdef readonly unsigned long long sorts
    cdef readonly bint waits
    cdef readonly unsigned char[::1] kind
    cdef readonly int[::1] thread, location, line
    cdef readonly long long[::1] loaded, stored
    cdef readonly object threads, locations
    cdef public long long[::1] begin, end, operand, initial
    cdef public int[::1] pin, width, group, dependency_read, dependency_event
    cdef public unsigned char[::1] operator, sort, dependency, aborted, unknown_initial
    cdef public bint transactional
    cdef public tuple finals
    cdef public dict initial_lines, pin_lines
    cdef public frozenset narrowed_lines
    cdef public object nil, value_names, wording, default_model, name, file, layout
    @cython.locals(kinds="unsigned char", waits="unsigned char")
    cdef _survey(self)
    @cython.locals(sorts="unsigned long long", one="unsigned long long")
    cdef void _survey_sorts(self) noexcept
    cpdef annotate(
        self, unsigned char[::1] sort, unsigned char[::1] dependency, int[::1] read, int[::1] event
    )
