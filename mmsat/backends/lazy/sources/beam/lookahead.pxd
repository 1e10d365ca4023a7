cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.sources.beam.chains cimport Chains
from mmsat.backends.lazy.sources.beam.machine cimport Machine
from mmsat.backends.lazy.sources.beam.program cimport Program

cdef int DIFFERS, NONE, READ, WRITE, STALL, _SEVERAL
cdef int WANTS, GIVES, LOCATION, EARLIER, EARLIER_CHAIN, SAME, NEED, NEED_CHAIN, FIELDS

@cython.final
cdef class Lookahead:
    cdef Machine machine
    cdef Chains chains
    cdef int[::1] table, cursor, weights, writer, version, writes
    cdef long long[::1] written_in, touched_in
    cdef long long run, stale
    @cython.locals(same=bint, program=Program, chains=Chains)
    cdef _fill_table(self)
    cdef int cost(self, int at) noexcept
    @cython.locals(alone=bint)
    cdef inline int _step(self, int at, int chain) noexcept
    @cython.locals(pending=bint)
    cdef inline int _staleness(self, int at, int chain, int fields) noexcept
    cdef inline int _writes_to(self, int location) noexcept
