cimport cython
from mmsat cimport buffers
from mmsat.trace cimport together, written
from mmsat.trace.columns cimport Trace

cdef int ACCESS, DIFFERS, NO_SOURCE, NONE, NOTIFY, READ, UNCERTAIN, WOKEN, WRITE
cdef int _EVENT, _QUEUE, _EMPTY, _FURTHEST, _SORTS, _CTRL

@cython.final
cdef class _Pairs:
    cdef int bits
    cdef bint counted
    cdef int[::1] locations
    cdef long long[::1] values
    cdef dict counts
    cdef int add(self, int location, long long value) except -1
    cdef bint has(self, int location, long long value) except -1
    cdef bint has_other(self, int location, long long value) except -1
    @cython.locals(slot=Py_ssize_t)
    cdef Py_ssize_t _slot(self, int location, long long value) except -1

@cython.final
cdef class Piece:
    cdef readonly Trace trace
    cdef readonly list items
    cdef readonly frozenset relaxed
    @cython.locals(item=int)
    cpdef list events(self)
    @cython.locals(item=int)
    cpdef Trace subtrace(self)
    @cython.locals(item=int, repeats=int)
    cpdef bint repeats_more_than(self, int limit) except -1
    @cython.locals(item=int, passed=Py_ssize_t)
    cpdef Piece without(self, list dropped)

@cython.locals(item=int, part=int, chosen="unsigned char[::1]")
cdef unsigned char[::1] _marks(Trace trace, items)
@cython.locals(item=int, event=int, part=int, reads=int)
cdef Piece _with_sources(Trace trace, unsigned char[::1] chosen, frozenset relaxed)
@cython.locals(event=int, here=bint)
cpdef int first_reader(Trace trace, int location, long long value) except -2
@cython.locals(event=int, step=int, other=int, wanted=int)
cpdef list neighbours(Trace trace, list events, int reach)
@cython.locals(event=int, key=int, seen="unsigned char[::1]")
cpdef list stand_ins(Trace trace, int first, int last)
@cython.locals(read=int, row=Py_ssize_t, wanted="unsigned char[::1]")
cpdef list branches(Trace trace, reads)
cpdef list readers(Trace trace, int location, long long value, int limit)
@cython.locals(count=int)
cpdef int count_writes(Trace trace, int location, long long value)
cdef bint _is_wanted(Trace trace, int event, _Pairs wanted, _Pairs unwanted) except -1
@cython.locals(item=int)
cdef int _add_wake_ups(Trace trace, unsigned char[::1] chosen) except -1
cdef bint _is_wake_up(Trace trace, int item) except -1
cdef bint _needs_a_wake_up(Trace trace, int item, _Pairs offers) except -1
cdef int _note_offer(_Pairs offers, Trace trace, int event) except -1
@cython.locals(part=int)
cdef bint _access_needs_a_write(Trace trace, int item, _Pairs offers) except -1
cdef bint _needs_a_write(Trace trace, int item, _Pairs offers) except -1
