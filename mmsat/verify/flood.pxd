cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.verify.clocks cimport Clock
from mmsat.verify.execution cimport Execution
from mmsat.verify.links cimport Links
from mmsat.verify.tables cimport Tables

cdef int ACCESS, INITIAL_WRITE, NOBODY, OWN, _MAX_PAIRS

@cython.final
cdef class Flood:
    cdef Execution execution
    cdef Links links
    cdef Tables tables
    cdef Stack pending
    cdef bint is_open
    cdef int[::1] overwritten, marks, starts
    cdef unsigned char[::1] roles, visited
    cdef _open(self, int room)
    @cython.locals(pairs="long long", own=bint)
    cdef load(self, Tables tables, int thread)
    cdef int[::1] _list_links(self, Tables tables)
    cdef _add_news(self, term)
    @cython.locals(event=int)
    cdef pour_thread(self, int thread)
    cdef drain(self)
    @cython.locals(event=int, state=int, top=int, row=int, move=int, slot=int)
    cdef int pour(self, int origin, int mark) except -1 nogil
    cdef inline int _reach(self, int event, int state, int top) except -1 nogil
