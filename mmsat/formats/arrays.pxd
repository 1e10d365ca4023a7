cimport cython
from mmsat cimport buffers
from mmsat.formats cimport names, transactions
from mmsat.formats.builder cimport Builder
from mmsat.formats.draft cimport Draft

cdef int ACCESS, FENCE, INITIAL, NO_SOURCE, NOTIFY, READ, UNCERTAIN, WRITE, CMPXCHG, _kind
cdef int DIFFERS, LOADED, STORED, RESERVED, _MARKS, _DEPENDENCIES
cdef long long NO_BEGIN, NO_END
cdef unsigned char[::1] _is_kind

@cython.locals(builder=Builder, draft=Draft)
cpdef from_arrays(columns, dependencies, initial, finals, name, unknown_initial)
cdef int _add_block(Draft draft, rows) except -1
@cython.locals(kind="long long", old="long long", recorded=bint)
cdef int _add_events(
    Draft draft,
    const long long[::1] kinds,
    const long long[::1] threads,
    const long long[::1] addresses,
    const long long[::1] loaded,
    const long long[::1] stored,
) except -1
@cython.locals(begin="long long")
cdef int _add_stamps(Draft draft, int start, const long long[::1] begins, const long long[::1] ends) except -1
@cython.locals(event=int, size="long long")
cdef int _add_sizes(
    Draft draft, int start, const long long[::1] sizes, const long long[::1] loaded, const long long[::1] stored
) except -1
cdef int _add_marks(Draft draft, int start, const long long[::1] marks, const long long[::1] reserved) except -1
@cython.locals(at=Py_ssize_t, kind="long long", read="long long", event="long long")
cdef int _add_dependencies(Draft draft, const long long[::1] rows) except -1
@cython.locals(event=int, operator="long long", width="long long")
cdef int _add_operators(
    Draft draft,
    int start,
    const long long[::1] operators,
    const long long[::1] widths,
    const long long[::1] operands,
) except -1
@cython.locals(source="long long")
cdef int _add_pins(Draft draft, const long long[::1] pins) except -1
