cimport cython
from mmsat cimport buffers
from mmsat.formats cimport bits, symbols
from mmsat.formats.draft cimport Draft

cdef int OPERAND, STORED, FENCE, NOTIFY, WRITE, XCHG, CMPXCHG
cdef unsigned long long _ALL_BITS

@cython.locals(narrow=bint)
cdef settle(Draft draft, int[::1] width, list narrowed)
@cython.locals(narrow=bint, location=int, named=int, size=int)
cdef bint _find_widths(Draft draft, int[::1] width) except -1
@cython.locals(address="unsigned long long", offset=int)
cdef int _refuse_overlap(Draft draft, int event, int location, int size) except -1
cdef int _apply_operators(Draft draft) except -1
@cython.locals(loaded="long long", stored="long long", changed=bint)
cdef int _wrap_events(Draft draft, int[::1] width, list narrowed) except -1
cdef int _fail_compare_exchanges(Draft draft) except -1
