cimport cython
from mmsat.formats cimport bits, symbols, widths
from mmsat.formats.draft cimport Draft

cdef int OPERAND, STORED, FENCE, NOTIFY, WRITE, XCHG, CMPXCHG

cdef settle(Draft draft, unsigned char[::1] widest, list narrowed)
cdef long long fitted(Draft draft, long long value, int width, int line) except? 123456789
cdef int _apply_operators(Draft draft) except -1
@cython.locals(event=int, width=int, loaded="long long", stored="long long", changed=bint)
cdef int _wrap_events(Draft draft, unsigned char[::1] widest, list narrowed) except -1
cdef int _fail_compare_exchanges(Draft draft) except -1
