cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.backends.lazy.sources.repair.timeline cimport Timeline
from mmsat.relations.sparse.links cimport Links
from mmsat.trace.columns cimport Trace

cdef int ACCESS, INITIAL, NONE, READ, WRITE, RMW, UNCHECKED, RIGHT, IN_DOUBT

@cython.final
cdef class Slots:
    cdef Candidates candidates
    cdef Trace trace
    cdef Links links
    cdef Timeline timeline
    cdef int size
    cdef bint forwarding
    cdef long long work
    cdef int[::1] node, earlier, later, last_write, partner, reserved, final
    cdef unsigned char[::1] state
    cdef Stack doubts
    cpdef follow(self, bint forwarding, bint reserving)
    cdef int first_of(self, int node) noexcept
    cdef int beside(self, int event) noexcept
    cdef long long time(self, int slot) noexcept
    cdef int location(self, int slot) noexcept
    cdef int kind(self, int slot) noexcept
    cdef int buffered(self, int read) noexcept
    cdef int sees(self, int read) noexcept
    cdef bint serves(self, int write, int read) noexcept
    cdef bint misreads(self, int slot) noexcept
    cdef int reread(self, int slot) noexcept
    cdef int intruder(self, int slot) noexcept
    cdef int check(self, int slot) except -1
    @cython.locals(first=int, kept=int)
    cdef int first_wrong(self, int[::1] rank) except -2
    @cython.locals(read=int)
    cdef int admit(self, int slot, int near) except -1
    cdef int _insert(self, int slot, int near) except -1
    cdef int moved(self, int node) except -1
    cdef int _remove(self, int slot) except -1
    cdef bint is_after(self, int slot, int other) noexcept
    @cython.locals(goes_on=bint)
    cdef int _publish(self, int slot, int write) except -1
    cdef int _doubt(self, int slot) except -1
