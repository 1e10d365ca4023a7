cimport cython

cdef Py_ssize_t _PAGE_BYTES

@cython.final
cdef class Copyist:
    cdef bytearray page
    cdef list first_lines, pages
    cdef Py_ssize_t used, next_line
    cdef int begin(self) except -1
    @cython.locals(page=bytearray, used=Py_ssize_t, at=Py_ssize_t)
    cdef int keep(self, bytes text, Py_ssize_t start, Py_ssize_t end, int first_line, int last_line) except -1
    cdef finish(self, dict shared)
    cdef int _turn_page(self) except -1
