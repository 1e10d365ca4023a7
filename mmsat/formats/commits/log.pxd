cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, names, rules
from mmsat.formats.commits.effects cimport Effect
from mmsat.formats.commits.hart cimport Hart
from mmsat.formats.commits.scanner cimport Scanner
from mmsat.formats.commits.sites cimport Sites
from mmsat.formats.draft cimport Draft

cdef unsigned long long _ALL_BITS
cdef int ADDR, DATA, RMW, LOAD, STORE, LR, SC, DIFFERS, FENCE, NONE, READ, WRITE, RESERVED, F0, SPARE

@cython.final
cdef class Log:
    cdef Draft draft
    cdef Scanner scanner
    cdef Sites sites
    cdef list harts, files
    cdef buffers.Stack controlling
    cdef int lines_before, harts_before
    cdef long long[::1] ignored
    @cython.locals(scanner=Scanner)
    cpdef int read(self, source) except -1
    @cython.locals(hart=Hart, effect=Effect)
    cdef int _read_block(self, Scanner scanner) except -1
    @cython.locals(thread=int)
    cdef Hart _hart(self, long long number)
    @cython.locals(scanner=Scanner)
    cdef int _check_plain(self, Effect effect) except -1
    @cython.locals(at=int, register=int, fence=int)
    cdef int _compute(self, Hart hart, Effect effect) except -1
    @cython.locals(scanner=Scanner, address="unsigned long long", event=int)
    cdef int _access(self, Hart hart, Effect effect) except -1
    @cython.locals(offset=int, event=int)
    cdef int _add_bytes(self, Hart hart, Effect effect, unsigned long long address) except -1
    @cython.locals(scanner=Scanner, draft=Draft, ignored=int, kind=int, location=int, event=int)
    @cython.locals(loaded="long long", stored="long long", mask="unsigned long long")
    cdef int _add_access(
        self, Hart hart, Effect effect, unsigned long long address, int offset, int size
    ) except -2
    @cython.locals(scanner=Scanner, role=int)
    @cython.locals(reads=bint, writes=bint, short=bint)
    cdef int _check_access(self, Effect effect) except -1
    @cython.locals(scanner=Scanner, floats=bint, fits=bint, ones=bint, width=int, size=int)
    @cython.locals(loaded="unsigned long long", upper="unsigned long long")
    cdef unsigned long long _loaded(self, Effect effect) except? 123456789
    cdef int _pair(self, Hart hart, Effect effect, unsigned long long address, int event) except -1
    @cython.locals(count=int, at=int, first="unsigned long long", last="unsigned long long")
    cdef int _ignored_bytes(self, unsigned long long address, int size) except -1
    cdef str _register(self, Effect effect)
    cdef _error(self, str reason)
