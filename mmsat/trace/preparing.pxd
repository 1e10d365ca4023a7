cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace cimport parts, transactions
from mmsat.trace.columns cimport Trace
from mmsat.trace.unknowns cimport Initials

cdef int ACCESS, DIFFERS, NO_SOURCE, NONE, READ, WRITE, ADDR, DATA, CTRL, RMW, _number, _place
cdef unsigned long long UPDATES
cdef unsigned char[::1] _halves

@cython.locals(kept=Stack, made=Trace, origins="int[::1]", event=int)
cpdef prepare(Trace trace, unsigned long long ignored, bint splits)
@cython.locals(made=Trace, event=int, start=int, update=int)
cdef Trace _resorted(Trace trace, unsigned long long ignored, bint splits, Stack origins)
cdef bint _ends_update(Trace trace, int event, int start) noexcept
@cython.locals(follows=bint)
cdef int _split(Trace made, int read, int write, unsigned char[::1] sort) except -1
@cython.locals(event=int)
cdef int _move_pins(Trace trace, Trace made, int[::1] first, int[::1] last) except -1
@cython.locals(rows=Stack, passed=Stack, row=int, start=int, end=int, kind=int, read=int)
cdef int _move_dependencies(
    Trace trace, Trace made, int[::1] first, int[::1] last, unsigned char[::1] sort
) except -1
@cython.locals(count=int, row=int, event=int, at=int)
cdef int _annotate(Trace made, unsigned char[::1] sort, Stack rows) except -1
cdef int _add(Stack rows, int kind, int read, int event) except -1
