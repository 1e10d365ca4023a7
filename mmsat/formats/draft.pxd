cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, growing
from mmsat.formats.growing cimport Rows
from mmsat.formats.numbering cimport Numbering

cdef long long NO_BEGIN, NO_END
cdef int MAX_EVENTS, MAX_LOCATIONS, MAX_THREADS, _SURELY_LARGE

@cython.final
cdef class Draft:
    cdef object file, name, given_initial, wording
    cdef long long initial, first_name
    cdef bint initial_is_named, respelled, starts_unknown, sized
    cdef int at_line, size
    cdef Py_ssize_t expected
    cdef unsigned char[::1] kind, operator, named_width, named_fields, mark, access_size
    cdef int[::1] thread, location, line
    cdef long long[::1] loaded, stored, begin, end, operand
    cdef Numbering thread_numbers, location_numbers, value_names
    cdef list threads, locations, initials, finals
    cdef buffers.Stack pins, dependencies, open_rows
    cdef Rows transactions
    cdef dict high_halves
    @cython.locals(twin=Draft)
    cdef Draft copy(self)
    cdef error(self, str reason, int line)
    cdef int name_thread(self, str name) except -1
    cdef int name_location(self, str name) except -1
    cdef int name_value(self, bytes text, Py_ssize_t start, Py_ssize_t end) except -1
    cdef Numbering names(self)
    @cython.locals(event=int)
    cdef int add(self, int kind, int thread, int location, long long loaded, long long stored) except -1
    cdef int check_stamps(self, long long begin, long long end) except -1
    cdef int set_stamps(self, int event, long long begin, long long end) except -1
    cdef int set_operator(self, int event, int operator, int width, long long operand) except -1
    cdef int set_size(self, int event, int size) except -1
    cdef long long set_wide(self, int event, int field, value) except? 123456789
    cdef int set_named(self, int event, int fields) except -1
    cdef int set_mark(self, int event, int mark) except -1
    cdef int add_dependency(self, int dependency, int read, int event) except -1
    cdef int add_initial(self, int location, value, int size) except -1
    cdef int add_final(self, int location, value, int size) except -1
    cdef int add_pin(self, int source, int read) except -1
    @cython.locals(size=Py_ssize_t, capacity=Py_ssize_t)
    cdef int _grow(self) except -1
    cdef int _take_columns(self, Draft other, Py_ssize_t capacity) except -1
