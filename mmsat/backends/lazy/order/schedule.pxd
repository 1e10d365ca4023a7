cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.order.write_order cimport WriteOrder
from mmsat.buffers cimport Stack
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.blocks cimport Blocks
from mmsat.relations.sparse.graph cimport Graph

cdef int NONE, UNDECIDED, WRITE, WAITING, PLACED
cdef unsigned long long EVERY_SORT

@cython.final
cdef class Schedule:
    cdef Trace trace
    cdef Blocks blocks
    cdef Graph graph
    cdef WriteOrder order
    cdef int number, thread, first_passed, in_memory, in_groups
    cdef unsigned char[::1] state
    cdef int[::1] current, around
    cdef Stack trail, peaks
    cdef Schedule left, right
    cdef void _leave_out_others(self) noexcept nogil
    cdef int place(self, int node) except -1 nogil
    cdef inline bint is_head(self, int node) noexcept nogil
    @cython.locals(member=int)
    cdef void mark(self, int node, int state) noexcept nogil
    cdef int place_of(self, int node) noexcept nogil
    cdef bint follows_one_passed_over(self, int node) noexcept nogil
    cdef void rest_on(self, int rank) noexcept nogil
    cdef int pass_over(self, int write) except -1 nogil
    cdef inline int _last_peak(self) noexcept nogil
    cdef inline int _peak_rank(self) noexcept nogil
    cdef void undo(self, int rank) noexcept nogil
    cdef int[::1] events(self)

cdef int _append(Stack stack, int value) noexcept nogil
