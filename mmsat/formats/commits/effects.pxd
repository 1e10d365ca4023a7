cimport cython
from mmsat cimport buffers

@cython.final
cdef class Effect:
    cdef unsigned long long written
    cdef bint may_tear, known, is_fence, extends_sign, sets_translation
    cdef object refusal
    cdef str name
    cdef int role, size, mark, address, data, result, first_control, second_control
    cdef int[::1] unions
