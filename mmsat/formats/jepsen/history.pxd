cimport cython
from mmsat cimport buffers
from mmsat.formats cimport growing, rules, symbols, transactions
from mmsat.formats.cursor cimport keyword
from mmsat.formats.draft cimport Draft
from mmsat.formats.growing cimport Rows
from mmsat.formats.jepsen cimport start
from mmsat.formats.jepsen.entry cimport Entry
from mmsat.formats.jepsen.lists cimport Lists
from mmsat.formats.jepsen.notes cimport Notes
from mmsat.formats.jepsen.operations cimport Operation, Operations
from mmsat.formats.jepsen.steps cimport Steps
from mmsat.formats.jepsen.tape cimport Tape
from mmsat.formats.numbering cimport Numbering
from mmsat.trace.columns cimport Trace

cdef int ABSENT, INTEGER, NAME, MAX_THREADS, NONE, UNCERTAIN, WRITE, ABORTED, COMMITTED, UNLEARNED
cdef long long FAIL, INFO, INVOKE, OK, NO_BEGIN, NO_END, _NEMESIS

@cython.final
cdef class _Process:
    cdef str name
    cdef int thread, crashes, line
    cdef Operation operation
    cdef Rows plan
    cdef bint planned
    cdef long long function, begin, node, time

@cython.final
cdef class History:
    cdef Tape tape
    cdef object source, thread_names, uninvoked
    cdef Draft draft
    cdef Operations operations
    cdef Steps steps
    cdef Notes notes
    cdef Numbering numbers
    cdef list processes
    cdef long long stamp, index
    cdef bint started, transactional
    cdef bint lacks_invocations(self) except -1
    cdef nothing(self)
    @cython.locals(tape=Tape, process=_Process, type="long long")
    cdef int add(self, Entry entry) except -1
    @cython.locals(process=_Process, trace=Trace, locks=buffers.Stack, lists=Lists)
    cdef Trace trace(self)
    @cython.locals(sort=int, number=int)
    cdef _Process _process(self, int token)
    cdef int _invoke(self, _Process process, Entry entry) except -1
    cdef int _read(self, _Process process, Entry entry, bint has_result) except -1
    cdef bint _is_transaction(self, Entry entry) except -1
    cdef int _begin(self, _Process process, Entry entry, long long stamp) except -1
    cdef int _complete(self, _Process process, Entry entry, long long type) except -1
    cdef int _add_whole(self, _Process process, Entry entry, long long type) except -1
    @cython.locals(operation=Operation, draft=Draft, first=int)
    cdef int _end(self, _Process process, long long type, int line, long long time) except -1
    @cython.locals(operation=Operation, draft=Draft, kind=int, event=int)
    cdef int _add_operation(self, _Process process, long long type) except -1
    cdef int _add_transaction(self, _Process process, long long type) except -1
    cdef int _thread(self, _Process process) except -1
    cdef int _check_order(self, Entry entry) except -1
    cdef _not_invoked(self, Entry entry)
