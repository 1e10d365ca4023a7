cimport cython
from mmsat cimport buffers
from mmsat.formats.draft cimport Draft

cdef int CTRL, DATA, FENCE, NONE, RELAY, _MOST

@cython.final
cdef class Hart:
    cdef Draft draft
    cdef int thread, reserved, reserved_size
    cdef unsigned long long reserved_address
    cdef int[::1] counts, events, merged
    cdef buffers.Stack branched, controlling
    cdef int assign(self, int register, int event) except -1
    @cython.locals(count=int, index=int, relay=int)
    cdef int unite(self, int destination, int first, int second) except -1
    @cython.locals(index=int, event=int)
    cdef int branch(self, int register) except -1
    @cython.locals(index=int)
    cdef int depend(self, int dependency, int register, int event) except -1
    @cython.locals(index=int)
    cdef int follow_branches(self, int event) except -1
    @cython.locals(left=int, right=int, left_end=int, right_end=int, count=int, event=int)
    cdef inline int _merge(self, int first, int second) noexcept
