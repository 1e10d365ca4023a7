"""Pairs a history's invocations and completions into events."""

from mmsat.errors import InputError
from mmsat.formats import growing, rules, symbols, transactions
from mmsat.formats.cursor import keyword
from mmsat.formats.draft import Draft
from mmsat.formats.growing import Rows
from mmsat.formats.jepsen import start
from mmsat.formats.jepsen.entry import FAIL, INFO, INVOKE, OK, Entry
from mmsat.formats.jepsen.naming import Names, plain
from mmsat.formats.jepsen.notes import Notes
from mmsat.formats.jepsen.operations import Operation, Operations
from mmsat.formats.jepsen.steps import Steps
from mmsat.formats.jepsen.tape import Tape
from mmsat.formats.jepsen.tokens import ABSENT, INTEGER, NAME
from mmsat.formats.limits import MAX_THREADS, too_many
from mmsat.formats.numbering import Numbering
from mmsat.formats.source import Source, quote
from mmsat.formats.spelling import ABORTED, COMMITTED, UNLEARNED
from mmsat.kinds import NO_BEGIN, NO_END, NONE, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace

_NEMESIS = keyword("nemesis")
_SHORT_OPERATION_BYTES = 32


class _Process:
    """A client, and its latest invocation.

    Attributes:
        thread: `NONE` until it has an event, and again after an uncertain one.
        line: the invocation's, while it awaits its completion; else 0.
        planned: whether that is a transaction, which `plan` has, or else one `operation`.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.thread = NONE
        self.crashes = 0
        self.operation = Operation()
        self.plan = Rows()
        self.planned = False
        self.line = self.function = self.begin = self.node = self.time = 0


class History:
    """Takes a history's entries in order. An event is labelled with its invocation's line.

    Stamps come from the order of entries, which Jepsen guarantees, and not from `:time`.

    Attributes:
        transactional: whether a transaction has been more than a register's operation. Until one
            is, they are taken as such operations.
        started: whether a client has had an entry.
        uninvoked: the error for the first entry, if that was a completion. The history then has
            only completions, and no stamps; or else that entry's invocation is missing.
    """

    def __init__(self, tape: Tape, source: Source) -> None:
        self.tape = tape
        self.source = source
        initial = "nil" if source.initial is None else source.initial
        self.draft = Draft(source.file, source.size // _SHORT_OPERATION_BYTES, initial)
        self.operations = Operations(tape, self.draft)
        self.steps = Steps(tape, self.draft, self.operations)
        self.notes = Notes(tape)
        self.numbers = Numbering()
        self.processes: list[_Process] = []
        self.thread_names = Names()
        self.stamp = 0
        self.index = NO_BEGIN
        self.started = self.transactional = False
        self.uninvoked: InputError | None = None

    def lacks_invocations(self) -> bool:
        """Whether a completion that came now would have to tell all about its operation."""
        return not self.started or self.uninvoked is not None

    def nothing(self) -> InputError:
        reason = "found an empty history, expected at least one operation of a client"
        return InputError(reason, self.source.file, 1, 1)

    def add(self, entry: Entry) -> int:
        tape = self.tape
        self.stamp = max(self.stamp + 1, entry.line)
        self.draft.at_line = entry.line
        if entry.process != ABSENT and tape.word(entry.process) == _NEMESIS:
            return 0
        if entry.process == ABSENT or entry.type == ABSENT:
            raise self.operations.lacking(entry, "process" if entry.process == ABSENT else "type")
        process, type = self._process(entry.process), tape.word(entry.type)
        if type == INVOKE:
            self._invoke(process, entry)
        elif type != OK and type != FAIL and type != INFO:
            raise tape.error(entry.type, "the type :invoke, :ok, :fail or :info")
        elif self.lacks_invocations():
            self._add_whole(process, entry, type)
        else:
            self._complete(process, entry, type)
        self.started = True
        return 0

    def trace(self) -> Trace:
        for process in self.processes:
            if process.line:
                self._end(process, INFO, 0, self.notes.of(ABSENT))
        lists = self.steps.lists
        lists.settle()
        trace = rules.finish(self.draft)
        if lists.code.size:
            trace.pin = lists.pins
        locks = self.operations.locks.locations
        for lock in range(locks.size):
            free = symbols.of_name(self.draft, self.operations.free_name(), 0)
            trace.initial[locks.items[lock]] = free
            if len(trace.unknown_initial):
                trace.unknown_initial[locks.items[lock]] = False
        if self.source.initial is None:
            start.refuse_if_in_doubt(self.draft, trace)
        pin_lines = growing.plain_data(lists.pin_lines, "i")
        trace.wording = self.notes.wording(self.draft, trace, pin_lines, lists.objections)
        # Without stamps, all that is left of real time is the order of each process.
        if not trace.transactional and self.uninvoked is None:
            trace.default_model = self.source.default_model
        return trace

    def _process(self, token: int) -> _Process:
        sort = self.tape.settle(token)
        if sort != NAME and (sort != INTEGER or self.tape.number[token] < 0):
            raise self.tape.error(token, "a process")
        number = self.tape.index(token, self.numbers)
        if number == len(self.processes):
            if number >= MAX_THREADS:
                raise too_many("processes", MAX_THREADS, self.source.file, self.draft.at_line)
            name = (
                str(self.tape.number[token]) if sort == INTEGER else plain(self.tape.source(token))
            )
            self.processes.append(_Process(f"p{name}" if sort == NAME and name.isdigit() else name))
        return self.processes[number]

    def _invoke(self, process: _Process, entry: Entry) -> int:
        if self.uninvoked is not None:
            raise self.uninvoked
        if process.line:
            raise self.tape.error(entry.type, f"the completion of line {process.line} first")
        self._check_order(entry)
        self._read(process, entry, False)
        return self._begin(process, entry, self.stamp)

    def _read(self, process: _Process, entry: Entry, has_result: bool) -> int:
        process.planned = self._is_transaction(entry)
        if process.planned:
            return self.steps.read(process.plan, entry, has_result)
        return self.operations.read(process.operation, entry, has_result)

    def _is_transaction(self, entry: Entry) -> bool:
        if not self.operations.has_steps(entry):
            return False
        self.transactional = self.transactional or not self.steps.is_one_access(entry.value)
        return self.transactional

    def _begin(self, process: _Process, entry: Entry, stamp: int) -> int:
        process.line = entry.line
        process.function = self.operations.function(entry)
        process.begin = stamp
        process.node = self.notes.of(entry.node)
        process.time = self.notes.of(entry.time)
        return 0

    def _complete(self, process: _Process, entry: Entry, type: int) -> int:
        if not process.line or process.function != self.operations.function(entry):
            raise self._not_invoked(entry)
        self._check_order(entry)
        if type == OK and not process.planned and self._is_transaction(entry):
            self.steps.widen(process.plan, process.operation, entry)
            process.planned = True
        if type == OK and process.planned:
            self.steps.complete(process.plan, entry, process.line)
        elif type == OK:
            self.operations.complete(process.operation, entry, process.line)
        if entry.node != ABSENT:
            process.node = self.notes.of(entry.node)
        return self._end(process, type, entry.line, self.notes.of(entry.time))

    def _add_whole(self, process: _Process, entry: Entry, type: int) -> int:
        if self.uninvoked is None:
            self.uninvoked = self._not_invoked(entry)
        self._read(process, entry, type == OK)
        self._begin(process, entry, NO_BEGIN)
        return self._end(process, type, entry.line, self.notes.of(ABSENT))

    def _end(self, process: _Process, type: int, line: int, time: int) -> int:
        """Add what the process's operation did or, after `:info`, may have done."""
        operation, draft = process.operation, self.draft
        draft.at_line, process.line = process.line, 0
        first = draft.size
        if process.planned:
            if self.steps.has_events(process.plan, type == OK):
                self._add_transaction(process, type)
        elif type == FAIL and operation.kind & WRITE:
            self.notes.add_failure(operation, process.begin, line)
        elif operation.kind & WRITE or (type == OK and operation.kind):
            self._add_operation(process, type)
        if draft.size == first:
            return 0
        if type == INFO:
            # What is uncertain ends its thread, so a process that goes on is a new one.
            process.thread = NONE
            process.crashes += 1
        return self.notes.add_events(first, process.node, process.time, time)

    def _add_operation(self, process: _Process, type: int) -> int:
        operation, draft, thread = process.operation, self.draft, self._thread(process)
        kind = operation.kind if type == OK else operation.kind | UNCERTAIN
        event = draft.add(kind, thread, operation.location, operation.loaded, operation.stored)
        if operation.named:
            draft.set_named(event, operation.named)
        if process.begin != NO_BEGIN:
            draft.set_stamps(event, process.begin, self.stamp if type == OK else NO_END)
        return 0

    def _add_transaction(self, process: _Process, type: int) -> int:
        thread = self._thread(process)
        transactions.begin(self.draft, thread, process.begin)
        self.steps.add(process.plan, thread, type == OK, type == FAIL)
        outcome = COMMITTED if type == OK else ABORTED if type == FAIL else UNLEARNED
        stamp = NO_END if type == INFO or process.begin == NO_BEGIN else self.stamp
        return transactions.end(self.draft, thread, outcome, stamp)

    def _thread(self, process: _Process) -> int:
        if process.thread == NONE:
            process.thread = len(self.draft.threads)
            name = f"{process.name}.{process.crashes}" if process.crashes else process.name
            self.draft.name_thread(self.thread_names.fresh(name))
        return process.thread

    def _check_order(self, entry: Entry) -> int:
        if entry.index != ABSENT and self.tape.sort[entry.index] == INTEGER:
            if self.tape.number[entry.index] < self.index:
                expected = f"an :index of at least {self.index}: entries must be in their order"
                raise self.tape.error(entry.index, expected)
            self.index = self.tape.number[entry.index]
        return 0

    def _not_invoked(self, entry: Entry) -> InputError:
        function = "it" if entry.function == ABSENT else quote(self.tape.source(entry.function))
        return self.tape.error(entry.type, f"its process to :invoke {function} first")
