cimport cython
from mmsat cimport buffers
from mmsat.buffers cimport Stack
from mmsat.formats cimport bits, growing, values, widths
from mmsat.formats.draft cimport Draft
from mmsat.formats.memory cimport Memory
from mmsat.trace cimport parts
from mmsat.trace.columns cimport Trace

cdef int LOADED, OPERAND, STORED, MAX_EVENTS, FENCE, INITIAL, NONE, NOTIFY, UNCERTAIN, RMW
cdef unsigned long long _ALL_BITS

@cython.final
cdef class Cutter:
    cdef Draft draft
    cdef Memory memory
    cdef unsigned char[::1] widest, size
    cdef int[::1] start, group
    cdef Stack origins, atoms
    @cython.locals(draft=Draft)
    cpdef int cut(self) except -1
    cpdef int describe(self, Trace trace) except -1
    @cython.locals(draft=Draft, memory=Memory, access=int, place=int, size=int)
    cdef int _cover(self) except -1
    @cython.locals(draft=Draft)
    cdef bint _is_bytewise(self, int access) except -1
    @cython.locals(draft=Draft, memory=Memory, access=int, place=int, atom=int, offset=int)
    cdef int _list_atoms(self) except -1
    cdef int _check_cell(self, int cell, int line) except -1
    cdef int _check_divisible(self, int access) except -1
    @cython.locals(memory=Memory, place=int, line=int, size=int, atom=int, offset=int)
    @cython.locals(low="long long", high="long long")
    cdef list _cut_statements(self, list statements, bint were_read)
    @cython.locals(grouped=bint, as_one=bint, access=int, event=int)
    cdef int _group(self) except -1
    @cython.locals(draft=Draft, rows=Stack, first=int, end=int, row=int, event=int, part=int)
    cdef int _cut_dependencies(self) except -1
    @cython.locals(draft=Draft, rows=Stack, row=int, event=int)
    cdef int _cut_pins(self) except -1
    @cython.locals(overlap=bint, part=int, other=int)
    cdef int _partner(self, int access, int event) noexcept
    @cython.locals(draft=Draft, origins="int[::1]")
    cdef int _cut_columns(self) except -1
    @cython.locals(access=int, event=int, size=int, offset=int, length=int, low="long long", high="long long")
    cdef long long[::1] _cut_values(self, long long[::1] column, int field)

@cython.locals(pattern="unsigned long long")
cdef long long _piece(long long low, long long high, int offset, int length, int size) noexcept
