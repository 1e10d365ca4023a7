cimport cython
from mmsat.formats.jepsen.entry cimport Entry
from mmsat.formats.jepsen.history cimport History
from mmsat.formats.jepsen.tape cimport Tape

cdef int ABSENT, END
cdef long long INVOKE, OK

@cython.final
cdef class _Log:
    cdef object source
    cdef Tape tape
    cdef Entry entry
    cdef History history
    cdef bint logged
    cdef bytes heading
    cdef list finished
    @cython.locals(tape=Tape, start=Py_ssize_t, at=Py_ssize_t)
    cdef int read_block(self) except -1
    @cython.locals(text=bytes, bare=bint, logger=Py_ssize_t)
    cdef bint _read_line(self, Py_ssize_t start) except -1
    @cython.locals(text=bytes, at=Py_ssize_t, stamp=Py_ssize_t)
    cdef bint _read_message(self, Py_ssize_t start, Py_ssize_t logger) except -1
    @cython.locals(tape=Tape, entry=Entry, type="long long")
    cdef bint _read_entry(self, Py_ssize_t start, Py_ssize_t at, Py_ssize_t stamp) except -1
    cdef int _field(self) except -1
    cdef int _refuse_beginning(self, bytes line) except -1

@cython.locals(at=Py_ssize_t)
cdef Py_ssize_t _logger(bytes text, Py_ssize_t start) except -2
cdef Py_ssize_t _message(bytes text, Py_ssize_t at) except -1
@cython.locals(matched=Py_ssize_t)
cdef bint _says(bytes text, Py_ssize_t at, bytes words) except -1
cdef bint _is_entry(bytes text, Py_ssize_t at) except -1
cdef Py_ssize_t _past_digits(bytes text, Py_ssize_t at) except -1
cdef Py_ssize_t _past_blanks(bytes text, Py_ssize_t at) except -1
cdef bint _is_blank(int byte) noexcept
