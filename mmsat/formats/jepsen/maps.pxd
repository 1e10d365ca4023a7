cimport cython
from mmsat.formats.cursor cimport keyword
from mmsat.formats.jepsen.entry cimport Entry
from mmsat.formats.jepsen.history cimport History
from mmsat.formats.jepsen.tape cimport Tape

cdef int ABSENT, CLOSER, END, MAP, OPENER
cdef long long _PROCESS, _TYPE, _FUNCTION, _KEY, _VALUE, _INDEX, _NODE, _TIME

@cython.final
cdef class MapReader:
    cdef object source, format
    cdef Tape tape
    cdef Entry entry
    cdef History history
    cdef int closer, done_line
    cdef Py_ssize_t done
    @cython.locals(tape=Tape)
    cdef bint _load(self) except -1
    @cython.locals(tape=Tape, code=int, line=int)
    cdef int _read_block(self) except -1
    @cython.locals(tape=Tape, name=int, end=int, value=int, ignored=bint)
    cdef int _find_fields(self, int whole, int line) except -1
    @cython.locals(entry=Entry, word="long long", earlier=int)
    cdef bint _take(self, int name, int value) except -1
    cdef bint _is_name(self, int token) except -1
    cdef bint _before_comma(self, int token) except -1
    cdef bint _goes_on(self, int value, int end) except -1
    cdef _explained(self, error)
