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
    cdef list writes, rivals
    cdef dict sources
    cdef Gate co
    cdef long long dead_ends

cdef class AxiomJudge(Judge):
    cdef _Shared shared
    cdef Bounds bounds, completion
    cdef tuple narrowed
    @cython.locals(source=int)
    cpdef Judge reading(self, int read, list sources)
    @cython.locals(rival=int)
    cpdef Judge ending(self, int location, int write)
    cpdef bint objects(self) except -1
    cpdef witness(self)
    cdef AxiomJudge _under(self, PartialExecution execution)
    @cython.locals(bounds=Bounds, dead_ends=int)
    cdef Bounds _complete(self)
    cpdef flaw(self, witness)
    @cython.locals(earlier=int, later=int, read=int)
    cdef bint _split(self, Bounds bounds, list pending) except -1
    @cython.locals(write=int)
    cdef bint _split_sources(self, Bounds bounds, int read, list pending) except -1
    @cython.locals(read=int, write=int, rival=int, place=int, start=int, writes=list)
    cdef _witness_of(self, Bounds bounds)

@cython.locals(made=AxiomJudge)
cdef AxiomJudge _judge(_Shared shared, Bounds bounds, tuple narrowed)
