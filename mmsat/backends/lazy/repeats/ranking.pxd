cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.repeats.machine cimport Machine
from mmsat.backends.lazy.repeats.outlook cimport Outlook
from mmsat.buffers cimport Stack

cdef int GRADES

@cython.final
cdef class Ranking:
    cdef Machine machine
    cdef Outlook outlook
    cdef Stack states, grades, sorted_states, sorted_grades
    cdef int[::1] counts, sharing, crowding
    cdef long long origin, switch
    cdef void clear(self) noexcept
    cdef void enter(self, int at, int switches)
    cdef void order(self)
    cdef void _sort(self)
