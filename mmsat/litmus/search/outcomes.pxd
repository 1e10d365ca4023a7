cimport cython
from mmsat.litmus.search.judge cimport Judge
from mmsat.litmus.terms cimport Term
from mmsat.trace.columns cimport Trace

cdef int INITIAL, NONE, _NODES_TO_A_TICK, _MAX_DEPTH

@cython.final
cdef class Search:
    cdef object skeleton, budget
    cdef Trace trace
    cdef dict seen, _chosen, _known
    cdef list _wanted, _values
    cdef set _waiting
    cdef tuple _outcome
    cdef Term _needed
    cdef int enough, _first_goal, _settled
    cdef unsigned int _nodes
    cdef bint _is_judged
    cdef bint _explore(self, Judge judge, int at) except -1
    @cython.locals(read=int, location=int, options=list, writes=list, found=bint)
    cdef bint _branch(self, Judge judge, int at, Term unknown) except -1
    @cython.locals(term=Term)
    cdef _evaluate(self, value, int depth=*)
    cdef bint _conclude(self, Judge judge) except -1
    @cython.locals(sources="int[::1]", stored=list, loaded=list, event=int)
    cdef _fill_in(self, witness)
