cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.formats.draft cimport Draft
from mmsat.formats.numbering cimport Numbering
from mmsat.trace.columns cimport Trace

cdef int ACCESS, FENCE, NONE, NOTIFY, READ, SORT, WRITE, ADDR, DATA, RMW, RELAY, RESERVED, _MARKINGS
cdef int _place
cdef unsigned char[::1] _sorts
cdef int[::1] _acquiring

@cython.locals(count=int, row=int, kind=int, read=int, event=int, kinds="unsigned char[::1]")
@cython.locals(reads="int[::1]", events="int[::1]", places=Numbering, conditionals=Stack)
cdef int annotate(Draft draft, Trace trace) except -1
@cython.locals(gives=bint)
cdef int _check_dependency(Draft draft, int kind, int read, int event) except -1
@cython.locals(thread="long long", location=int, place=int)
cdef int _pair(Draft draft, int read, int write, Numbering places, Stack conditionals) except -1
@cython.locals(event=int, kind=int, mark=int)
cdef int _mark_events(Draft draft, unsigned char[::1] sort) except -1
cdef int _stated_kind(Draft draft, int event) except -1
cdef str _unknown_sort(Draft draft, int event)
cdef str _noun(Draft draft, int event)
cdef _refusal(Draft draft, int kind, int read, int event, str expected)
cdef int _mark(Draft draft, int event) except -1
cdef bint _is_relay(Draft draft, int event) except -1
