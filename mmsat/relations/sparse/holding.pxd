cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.relations.sparse.links cimport Links

cdef int ACCESS, NO_SOURCE, NONE, WRITE

@cython.locals(has_pins=bint, updates=bint, event=int)
cpdef int[::1] followed_writes(Trace trace, Links links, model, int[::1] sources)
cdef int read_before(int write, Trace trace, Links links, int[::1] sources) noexcept
