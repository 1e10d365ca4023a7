cimport cython
from mmsat.trace.columns cimport Trace
from mmsat.verify.choices cimport Choices

cdef int TRUE, ACCESS, INITIAL, READ, SORT, WRITE, ENDED, LATER, OWN, PO, PO_LOC, RF, SI, SUPERSEDED
cdef object _RULE, _INITIAL, _SOURCE, _ASSUMED, _OVERWRITTEN, _OLDER, _UNFORWARDED, _FINAL
cdef object _AGREEING, _RESERVED, _SUPERSEDED

cpdef order_of_writes(model, view)

@cython.final
cdef class CycleCheck:
    cdef Choices choices
    cdef Trace trace
    cdef object model, view, family, orders
    cdef list edges, assumed
    cdef dict sources, last_readers
    cdef int thread
    cdef unsigned long long own, other
    @cython.locals(events=tuple, event=int, read=int)
    cdef state(self)
    @cython.locals(start=int, at=int, events=tuple, event=int, goes_back=bint, has_rule=bint)
    cdef _check_members(self)
    cdef int _place(self, int event) except -2
    @cython.locals(first=int, last=int, read=int, is_update=bint, is_pinned=bint)
    cdef bint _holds(self, reason, tuple events) except -1
    cdef bint _is_visible(self, tuple path, int source) except -1
    cdef bint _is_overwritten(self, int read, int origin, int write) except -1
    @cython.locals(read=int)
    cdef bint _updates(self, int write, int source) except -1
    @cython.locals(load=int, store=int, earlier=int)
    cdef _held_behind(self, int write, bint outermost)
    cdef bint _assume_order(self, int first, int second) except -1
    cdef bint _assume_last(self, int write, int last) except -1
    cdef bint _is_member(self, int event) noexcept
    @cython.locals(same_location=bint)
    cdef bint _writes_beside(self, int write, int access) noexcept
    cdef bint _may_be_forwarded(self, int write, int read) except -1
    @cython.locals(between=int)
    cdef bint _is_own_write(self, int write, int read) noexcept
    @cython.locals(previous=int, event=int, steps=int)
    cdef tuple _word(self, tuple path)
    cpdef bint follows_a_rule(self, tuple path) except -1
    @cython.locals(steps=int, reads_it=bint, accesses=bint, same_location=bint)
    cdef int _steps(self, int first, int second) except -1
    @cython.locals(read=int, saw=int)
    cdef bint _is_superseded(self, int event, int write) except -1
