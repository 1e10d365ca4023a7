cimport cython
from mmsat.relations.dense cimport matrix
from mmsat.relations.dense.bounds cimport Bounds
from mmsat.relations.dense.gate cimport Gate
from mmsat.relations.dense.matrix cimport Matrix

cdef int NONE, WRITE, STEP, UNION, SEQUENCE, CLOSURE, THREAD
cdef object TRUE, FALSE

@cython.final
cdef class Relations:
    cdef readonly object sources, clauses
    cdef readonly Bounds bounds
    cdef Relations common
    cdef readonly list undefined
    cdef dict _known
    cpdef Pairs pairs(self, Gate gate)
    @cython.locals(pairs=Pairs)
    cpdef finish(self)

@cython.final
cdef class Pairs:
    cdef Relations relations
    cdef Gate gate
    cdef readonly Matrix sure, possible
    cdef Matrix _into
    cdef dict _literals
    cdef list _operands
    cdef bint _is_wired
    cpdef literal(self, int before, int after)
    @cython.locals(operand=Pairs, body=Pairs)
    cdef list ways(self, int before, int after)
    cdef define(self, variable, list ways)
    cdef _new_literal(self, int before, int after)
    cdef _variable(self, int before, int after)
    @cython.locals(last=Pairs)
    cdef _wire(self)
    @cython.locals(known=bint)
    cdef list _through(self, Pairs first, Pairs last, int before, int after)
    cdef list _superseding(self, int event, int write)
