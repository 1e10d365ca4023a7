cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.verify.execution cimport Execution
from mmsat.verify.links cimport Links
from mmsat.verify.tables cimport Tables

cdef int INITIAL_WRITE, OWN, _LAST_EPOCH

@cython.final
cdef class Flood:
    cdef Execution execution
    cdef Links links
    cdef Tables tables
    cdef Stack pending, reached
    cdef int width, epoch
    cdef readonly long long work
    cdef int[::1] levels, starts, first_move, states, heads
    cdef const unsigned char[::1] accepts
    cdef unsigned char[::1] roles, visited
    @cython.locals(own=bint)
    cdef load(self, Tables tables, int thread)
    cdef drain(self)
    @cython.locals(event=int, state=int, top=int, count=int)
    cdef int pour(self, int origin, int horizon) except -1 nogil
    @cython.locals(accepts=bint)
    cdef inline bint arrives(self, int event, int state) noexcept nogil
    @cython.locals(row=int, move=int, rest=int, head=int, onward=int)
    cdef inline int push_moves(self, int top, int event, int state, int horizon) except -1 nogil
    @cython.locals(is_new=bint)
    cdef inline bint visits(self, int event, int state) noexcept nogil
    cdef inline int push(self, int top, int event, int state) except -1 nogil
