cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.trace cimport parts

cdef int ACCESS, NO_SOURCE, NONE, READ, WRITE, ADDR, DATA, CTRL, RMW, _number, _place
cdef unsigned long long UPDATES
cdef unsigned char[::1] _halves

@cython.locals(origins=Stack, made=Trace, event=int)
cpdef prepare(Trace trace, unsigned long long ignored, bint splits)
cdef int _split(Trace made, int read, unsigned char[::1] sort) except -1
@cython.locals(read=int)
cdef int _move_pins(Trace trace, Trace made, int[::1] first) except -1
@cython.locals(rows=Stack, passed=Stack, row=int, end=int, half=int, each=int, kind=int)
cdef int _move_dependencies(Trace trace, Trace made, int[::1] first, unsigned char[::1] sort) except -1
cdef int _add(Stack rows, int kind, int read, int event) except -1
