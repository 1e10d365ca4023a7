cimport cython
from mmsat cimport buffers
from mmsat.formats.draft cimport Draft

cdef int LOADED, NIL_INDEX, OPERAND, STORED
cdef long long SMALLEST
cdef unsigned long long _ALL_BITS

@cython.locals(nil="long long", event=int)
cdef number(Draft draft)
cdef long long of_name(Draft draft, long long index, long long nil) except? 123456789
cdef bint _has_names(Draft draft) except -1
@cython.locals(free="long long", fields=int)
cdef long long _free_run(Draft draft, long long start, long long length) except? 123456789
@cython.locals(offset="unsigned long long")
cdef int _take(
    unsigned char[::1] taken, unsigned long long value, unsigned long long start, unsigned long long length
) except -1
