cimport cython
from mmsat.formats cimport names
from mmsat.formats.cursor cimport Cursor
from mmsat.formats.draft cimport Draft

cdef int READ, WRITE, _SAFE_DIGITS

@cython.locals(text=bytes, at=Py_ssize_t, thread="long long", address="long long", value="long long", writes=int)
@cython.locals(begin="long long", end="long long")
cdef int read_lines(Cursor cursor, Draft draft) except -1
@cython.locals(begin="long long", end="long long", at=Py_ssize_t)
cdef (long long, long long, Py_ssize_t) _stamps(bytes text, Py_ssize_t start) except *
@cython.locals(number="long long", at=Py_ssize_t)
cdef (long long, Py_ssize_t) decimal(bytes text, Py_ssize_t start) except *
