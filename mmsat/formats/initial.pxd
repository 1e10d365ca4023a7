cimport cython
from mmsat.formats cimport bits
from mmsat.formats.draft cimport Draft

@cython.locals(spelling=bytes, number=object)
cdef int resolve(Draft draft) except -1
cdef _number(text)
cdef bint _is_name(Draft draft, text) except -1
cdef bytes _bytes(text)
