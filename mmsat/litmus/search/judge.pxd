cdef class Judge:
    cpdef Judge reading(self, int read, int source)
    cpdef Judge ending(self, int location, int write)
    cpdef bint objects(self) except -1
    cpdef witness(self)
    cpdef flaw(self, witness)
