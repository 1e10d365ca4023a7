cimport cython
from mmsat cimport buffers
from mmsat.formats.cursor cimport keyword
from mmsat.formats.draft cimport Draft
from mmsat.formats.jepsen.entry cimport Entry
from mmsat.formats.jepsen.tape cimport Tape
from mmsat.formats.numbering cimport Numbering

cdef int LOADED, NIL_INDEX, STORED, ABSENT, INTEGER, NAME, NIL, SEQUENCE, ACCESS, NONE, READ, WRITE
cdef long long _READ, _GET, _R, _WRITE, _PUT, _W, _CAS, _ACQUIRE, _RELEASE, _TXN
cdef bytes _FREE, _HELD

@cython.final
cdef class Operation:
    cdef int kind, location, named
    cdef long long loaded, stored
    cdef bint key_in_value
    cdef int clear(self) except -1
    @cython.locals(same_values=bint, same_place=bint)
    cdef bint same_as(self, Operation other) except -1

@cython.final
cdef class _Keys:
    cdef str alone, prefix
    cdef Numbering numbers
    cdef buffers.Stack locations
    cdef int first_line
    cdef bint keyed

@cython.final
cdef class Operations:
    cdef Tape tape
    cdef Draft draft
    cdef _Keys registers, locks
    cdef object names
    cdef Operation outcome
    cdef long long function(self, Entry entry) except? 123456789
    @cython.locals(function="long long")
    cdef bint has_steps(self, Entry entry) except -1
    cdef lacking(self, Entry entry, str field)
    cdef int read(self, Operation operation, Entry entry, bint has_result) except -1
    @cython.locals(is_lock=bint, keys=_Keys, outcome=Operation, blamed=int)
    cdef int complete(self, Operation call, Entry entry, int line) except -1
    cdef int free_name(self) except -1
    @cython.locals(function="long long", value=int, key=int, step=int, old=int, keyless=bint)
    cdef int _read(self, Operation operation, Entry entry, bint has_result, int known) except -1
    @cython.locals(keyed=bint, free=int, held=int)
    cdef int _lock(self, Operation operation, Entry entry, bint acquires) except -1
    cdef bint _is_transaction(self, int value) except -1
    @cython.locals(tape=Tape, steps=int)
    cdef int _only_step(self, Entry entry) except -2
    @cython.locals(sort=int)
    cdef long long value(self, Operation operation, int token, int field) except? 123456789
    @cython.locals(field=int, keyed=bint, location=int)
    cdef int locate(self, _Keys keys, Entry entry, int key) except -1
    @cython.locals(index=int, sort=int)
    cdef int _location(self, _Keys keys, int key) except -1
    cdef int value_or_all(self, Entry entry) except -1
    cdef bint is_nil(self, int token) except -1
    cdef bint is_sequence(self, int token) except -1
    cdef int length(self, int token) except -1
    @cython.locals(token=int)
    cdef int _item(self, int sequence, int place) except -1

cdef int access(long long function) noexcept
