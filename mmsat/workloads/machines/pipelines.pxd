cimport cython
from mmsat cimport buffers
from mmsat.workloads.history cimport History
from mmsat.workloads.machines.instructions cimport Instructions
from mmsat.workloads.machines.ordering cimport Ordering
from mmsat.workloads.machines.run cimport Run
from mmsat.workloads.machines.storage cimport Propagation, Storage

cdef int ACCESS, NONE, READ, WRITE, RMW
cdef unsigned long long ATOMICS, _RELEASING, _FLUSHING
cdef long long _EVEN
cdef double _EAGERNESS
cdef int[::1] _unreserved

cpdef run_pipelines(processor, Run run)

@cython.final
cdef class _Pipelines:
    cdef Run run
    cdef History history
    cdef Instructions instructions
    cdef Ordering ordering
    cdef Storage storage
    cdef bint atomicity, tears
    cdef unsigned char[::1] torn
    cdef int[::1] slots, used, last, read_at, writer, written_at, contested_at
    cdef int pending, clock
    @cython.locals(first=int, blocker=int)
    cdef void step(self, int thread)
    @cython.locals(event=int)
    cdef void _issue(self, int thread, int slot) noexcept
    @cython.locals(slot=int)
    cdef void _retire(self, int thread, int event, int first) noexcept
    @cython.locals(mask="long long")
    cdef bint _perform(self, int thread, int event, int oldest) except -1
    @cython.locals(mask="long long")
    cdef long long _next_bits(self, int event) noexcept
    @cython.locals(atomic=bint, left="long long", value="long long")
    cdef void _read(self, int thread, int event, int oldest, long long mask)
    cdef void _write(self, int thread, int event, long long mask)
