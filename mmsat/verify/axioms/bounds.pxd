cimport cython
from mmsat cimport buffers
from mmsat.trace.columns cimport Trace
from mmsat.verify.axioms.matrices cimport Matrices, word_t

cdef int ACCESS, INITIAL, NONE, UNCERTAIN, INITIAL_WRITE, UPPER
cdef int SURE_SOURCES, POSSIBLE_SOURCES, ORDERED, LATER, LOC, INT, SI, RT
cdef int UNITE, INTERSECT, SUBTRACT, COMPOSE, MULTIPLY, CLOSE, INVERT, DOMAIN
cdef int ABSORB, CLEAR, REPEAT, SET, STEP
cdef int _SLOW_ENOUGH_TO_TIME, _ABSENT, _POSSIBLE, _CERTAIN

@cython.final
cdef class Bounds:
    cdef Trace trace
    cdef Matrices matrices
    cdef object budget
    cdef readonly tuple axioms
    cdef tuple results, settled
    cdef word_t[::1] code
    cdef int varying, size
    cdef int[::1] initial_write, location
    cdef unsigned char[::1] presence

    @cython.locals(event=int, is_open=bint)
    cpdef begin(self, tuple present, tuple omitted)
    cpdef void add_source(self, int source, int read, bint is_sure)
    cpdef void add_order(self, int earlier, int later)
    cpdef run(self)
    @cython.locals(offends=bint)
    cpdef bint fails(self, int number) except -1
    cpdef tuple offence(self, int number)
    cdef void _add_access(self, int event, int location) noexcept
    @cython.locals(grew=bint, operation=int, into=int, left=word_t, right=int)
    cdef _run(self, int at, int end)
    @cython.locals(least=int, event=int, sort=int)
    cdef void _load_set(self, int into, word_t sorts, int bound) noexcept
    @cython.locals(dependency=int, row=int, size=int, first=int, second=int)
    cdef _load_step(self, int into, int step)
    @cython.locals(same_thread=bint)
    cdef inline bint _relates(self, int step, int first, int second) noexcept
    cdef inline int _group(self, int event) noexcept
