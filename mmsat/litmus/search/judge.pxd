cdef class Judge:
    cpdef Judge reading(self, int read, list sources)
    cpdef Judge ending(self, int location, int write)
    cpdef bint objects(self) except -1
    cpdef witness(self)
    cpdef flaw(self, witness)
