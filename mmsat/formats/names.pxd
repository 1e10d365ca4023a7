cimport cython
from mmsat.formats.cursor cimport Cursor, keyword
from mmsat.formats.draft cimport Draft

cdef unsigned long long _ALL_BITS
cdef str LOCATION, DECIMAL, HEXADECIMAL, VARIABLE
cdef long long _M8, _M16, _M32, _M64, _M128

cdef int thread(Cursor cursor, Draft draft) except -1
@cython.locals(word="long long")
cdef int size(Cursor cursor) except -1
cdef int location(Cursor cursor, Draft draft) except -1
cdef int numbered_thread(Draft draft, long long number) except -1
cdef int address(Draft draft, long long number, str spelling) except -1
