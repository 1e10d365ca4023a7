cimport cython
from mmsat cimport buffers
from mmsat.backends.lazy.candidates cimport Candidates
from mmsat.backends.lazy.sources.beam.chains cimport Chains
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.links cimport Links

cdef int ACCESS, DIFFERS, INITIAL, NO_SOURCE, READ, UNCERTAIN, WRITE, NONE, FINAL, KEPT

@cython.final
cdef class Program:
    cdef readonly Trace trace
    cdef Candidates candidates
    cdef readonly Chains chains
    cdef int value_count
    cdef list finals
    cdef unsigned char[::1] kind, named, held, watched, forwards, lazy
    cdef int[::1] location, wants, gives, earlier, own_write, twin, initial
    cdef int[::1] last_reader, last_writer, next_reader, next_writer
    cdef int value_of(self, int token) noexcept
    cdef bint is_demand(self, int position) noexcept
    cdef _note_reads(self, int[::1] sources)
    cdef int _name(self, int slot) noexcept
    cdef _note_writes(self)
    cdef int _token_of(self, int slot) noexcept
    cdef _note_finals(self, finals)
    cdef _list_last_accesses(self)
    cdef int leaves(self, int position) noexcept
    @cython.locals(followed=bint)
    cdef _note_lazy_writes(self)
    cdef bint share_location(self, int write, int other) noexcept
    cdef _pair_twins(self)
    cdef _link(self, Links links, bint forwarding)
