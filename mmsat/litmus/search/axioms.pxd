cimport cython
from mmsat cimport buffers
from mmsat.litmus.search.judge cimport Judge
from mmsat.relations.dense.bounds cimport Bounds
from mmsat.relations.dense.execution cimport PartialExecution
from mmsat.relations.dense.gate cimport Gate
from mmsat.relations.dense.matrix cimport Matrix

cdef int NO_SOURCE, NONE

@cython.final
cdef class _Shared:
    cdef object skeleton, model, verifier
    cdef list writes, reads, rivals
    cdef Gate co

cdef class AxiomJudge(Judge):
    cdef _Shared shared
    cdef Bounds bounds
    cpdef Judge reading(self, int read, int source)
    @cython.locals(rival=int)
    cpdef Judge ending(self, int location, int write)
    cpdef bint objects(self) except -1
    @cython.locals(bounds=Bounds, dead_ends=int)
    cpdef witness(self)
    cpdef flaw(self, witness)
    @cython.locals(earlier=int, later=int, read=int, write=int, writes=list)
    cdef bint _split(self, Bounds bounds, list pending) except -1
    @cython.locals(read=int, write=int, rival=int, place=int, start=int, writes=list)
    cdef _witness_of(self, Bounds bounds)

@cython.locals(made=AxiomJudge)
cdef AxiomJudge _judge(_Shared shared, Bounds bounds)
