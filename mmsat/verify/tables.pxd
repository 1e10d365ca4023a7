cimport cython
from mmsat cimport buffers

cdef int OWN

@cython.final
cdef class Tables:
    cdef readonly int states
    cdef bint personal
    cdef readonly list letters
    cdef const unsigned char[::1] accepts
    cdef int[::1] first_move, letter, state
    @cython.locals(first_move=buffers.Stack, letters=buffers.Stack, states=buffers.Stack)
    @cython.locals(events=bytes, role=int, rows=list)
    cdef _list_moves(self, circuit)
