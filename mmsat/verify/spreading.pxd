cimport cython
from mmsat cimport buffers
from mmsat.verify.clocks cimport Clock
from mmsat.verify.execution cimport Execution
from mmsat.verify.flood cimport Flood
from mmsat.verify.links cimport Links
from mmsat.verify.sweep cimport Sweep
from mmsat.verify.tables cimport Tables

cdef int ACCESS, NOBODY, _MAX_PAIRS, _WORTH_SORTING, _SHORT

@cython.final
cdef class Spreader:
    cdef Execution execution
    cdef Flood flood
    cdef Sweep sweep
    cdef dict sweeps
    cdef bint is_open
    cdef int[::1] overwritten, origins, marks, arrivals
    cdef _open(self, int room)
    @cython.locals(stride=int, nodes=int, is_worth_it=bint)
    cdef load(self, Tables tables, int thread, int passes)
    @cython.locals(sweep=Sweep)
    cdef Sweep _sorted(self, Tables tables)
    cdef _list_links(self, Tables tables)
    cdef _add_news(self, term)
    @cython.locals(is_own=bint)
    cdef spread_from(self, int thread)
    @cython.locals(index=int, each=int)
    cdef spread(self, int count)
