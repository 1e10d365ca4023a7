cimport cython
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft

cdef unsigned long long _ALL_BITS

@cython.locals(number="long long", index=int)
cdef int thread(Cursor cursor, Draft draft) except -1
@cython.locals(address="long long", number="unsigned long long", index=int)
cdef int location(Cursor cursor, Draft draft) except -1
