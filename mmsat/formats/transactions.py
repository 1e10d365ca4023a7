"""Notes where a draft's transactions begin and end, and makes groups of their events.

`Draft.transactions` has a row for each, in the order of their beginnings, and `Draft.open_rows` has
the row of each thread's unfinished one. So an event costs nothing until the draft is finished.
"""

from mmsat import buffers
from mmsat.buffers import Longs
from mmsat.formats import growing
from mmsat.formats.draft import Draft
from mmsat.formats.limits import MAX_EVENTS, too_many
from mmsat.formats.spelling import ABORTED, COMMITTED, UNLEARNED
from mmsat.kinds import DIFFERS, NO_BEGIN, NO_END, NONE, READ, UNCERTAIN, WRITE
from mmsat.trace.columns import Trace

WITH_STAMPS, WITHOUT_STAMPS = "strict-serializable", "strong-session-serializable"

# A row. Its events are those of its thread from `_START` up to `_STOP`.
_THREAD, _START, _STOP, _OUTCOME, _BEGIN, _END, _LINE, _ROW = range(8)


def begin(draft: Draft, thread: int, stamp: int) -> int:
    growing.extend(draft.open_rows, thread + 1, NONE)
    if draft.open_rows.items[thread] != NONE:
        raise _unfinished(draft, draft.open_rows.items[thread], "'begin'", draft.at_line)
    draft.open_rows.items[thread] = _add_row(draft, thread, draft.size, stamp)
    return 0


def end(draft: Draft, thread: int, outcome: int, stamp: int) -> int:
    row = draft.open_rows.items[thread] if thread < draft.open_rows.size else NONE
    if row == NONE:
        reason = f"found the end of a transaction, expected '{draft.threads[thread]}: begin' first"
        raise draft.error(reason, draft.at_line)
    _set_end(draft, row, outcome, stamp)
    draft.transactions.items[row + _STOP] = draft.size
    draft.open_rows.items[thread] = NONE
    return 0


def enclose(draft: Draft, numbers: Longs, aborted: Longs) -> int:
    """Make a transaction of each run of one number in a thread, once the draft has all its events.

    Each of them states the stamps and the outcome, which pass from it to the transaction.
    """
    rows, latest = draft.transactions, buffers.ints(len(draft.threads), NONE)
    for event in range(draft.size):
        draft.at_line, thread = draft.line[event], draft.thread[event]
        outcome = UNLEARNED if draft.kind[event] & UNCERTAIN else COMMITTED
        outcome = ABORTED if len(aborted) and aborted[event] else outcome
        draft.kind[event] &= ~UNCERTAIN
        begun, ended, row = NO_BEGIN, NO_END, latest[thread]
        if len(draft.begin):
            begun, ended = draft.begin[event], draft.end[event]
            draft.set_stamps(event, NO_BEGIN, NO_END)
        if row == NONE or numbers[rows.items[row + _START]] != numbers[event]:
            latest[thread] = row = _add_row(draft, thread, event, begun)
            _set_end(draft, row, outcome, ended)
        elif begun != rows.items[row + _BEGIN] or ended != rows.items[row + _END]:
            raise _differing(draft, row, "other stamps")
        elif outcome != rows.items[row + _OUTCOME]:
            raise _differing(draft, row, "another outcome")
        rows.items[row + _STOP] = event + 1
    return 0


def _add_row(draft: Draft, thread: int, start: int, stamp: int) -> int:
    rows, row = draft.transactions, draft.transactions.size
    if row >= _ROW * MAX_EVENTS:
        raise too_many("transactions", MAX_EVENTS, draft.file, draft.at_line)
    for _ in range(_ROW):
        rows.push(0)
    rows.items[row + _THREAD], rows.items[row + _START] = thread, start
    rows.items[row + _BEGIN], rows.items[row + _LINE] = stamp, draft.at_line
    return row


def _set_end(draft: Draft, row: int, outcome: int, stamp: int) -> int:
    if outcome == UNLEARNED and stamp != NO_END:
        reason = "found an end stamp, expected none with 'maybe': its outcome was never learned"
        raise draft.error(reason, draft.at_line)
    rows = draft.transactions
    draft.check_stamps(rows.items[row + _BEGIN], stamp)
    rows.items[row + _OUTCOME], rows.items[row + _END] = outcome, stamp
    return 0


class Grouper:
    """`group` gives events their transaction's stamps and outcome; `describe` completes the trace.

    Attributes:
        row, first: by thread, the row of its latest transaction, and the first event of that.
        ended, idle: by thread, the latest of those that `_pass` was given.
    """

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.rows = self.draft.transactions.items
        self.row = buffers.ints(len(self.draft.threads), NONE)
        self.first = buffers.ints(len(self.row), NONE)
        self.ended = buffers.longs(len(self.row))
        self.idle = buffers.ints(len(self.row), NONE)
        self.groups = buffers.ints(self.draft.size, 0)
        self.aborted = buffers.octets(0)
        self.grouped = False

    def group(self) -> int:
        draft = self.draft
        for thread in range(draft.open_rows.size):
            if draft.open_rows.items[thread] != NONE:
                row = draft.open_rows.items[thread]
                raise _unfinished(draft, row, "the end of the trace", self.rows[row + _LINE])
        if draft.sized:
            reason = "found a transaction, expected none in a trace with sized accesses"
            raise draft.error(reason, self.rows[_LINE])
        for thread in range(len(self.row)):
            self.ended[thread] = NO_BEGIN
        row = 0
        for event in range(draft.size + 1):
            while row < draft.transactions.size and self.rows[row + _START] == event:
                self._leave(self.rows[row + _THREAD], self.rows[row + _LINE])
                self.row[self.rows[row + _THREAD]] = row
                row += _ROW
            if event < draft.size:
                self._place(event, draft.thread[event])
        for thread in range(len(self.row)):
            self._leave(thread, 0)
        return 0

    def describe(self, trace: Trace) -> int:
        trace.transactional = True
        trace.aborted = self.aborted
        if self.grouped:
            trace.group = self.groups
        trace.default_model = WITH_STAMPS if len(trace.begin) else WITHOUT_STAMPS
        return 0

    def _place(self, event: int, thread: int) -> int:
        draft, row = self.draft, self.row[thread]
        if row == NONE or event >= self.rows[row + _STOP]:
            self.groups[event] = event
            self._leave(thread, draft.line[event])
            if not len(draft.begin):
                return self._pass(thread, NO_BEGIN, NO_END, NONE)
            return self._pass(thread, draft.begin[event], draft.end[event], NONE)
        if draft.kind[event] & ~DIFFERS != READ and draft.kind[event] != WRITE:
            raise self._misplaced(event, "another kind of event", "only '==' and ':='")
        if len(draft.begin) and (draft.begin[event] != NO_BEGIN or draft.end[event] != NO_END):
            raise self._misplaced(event, "stamps", "them on 'begin' and 'commit'")
        if self.first[thread] == NONE:
            self.first[thread] = event
        self.groups[event] = self.first[thread]
        self.grouped |= self.first[thread] != event
        if self._is_stamped(row):
            draft.set_stamps(event, self.rows[row + _BEGIN], self.rows[row + _END])
        if self.rows[row + _OUTCOME] == UNLEARNED:
            draft.kind[event] |= UNCERTAIN
        elif self.rows[row + _OUTCOME] == ABORTED:
            if not len(self.aborted):
                self.aborted = buffers.octets(draft.size)
            self.aborted[event] = True
        return 0

    def _leave(self, thread: int, line: int) -> int:
        """Be done with the thread's latest transaction, which `line` follows unless it is 0."""
        row, empty = self.row[thread], self.first[thread] == NONE
        if row == NONE:
            return 0
        self.row[thread] = self.first[thread] = NONE
        outcome, begun = self.rows[row + _OUTCOME], self.rows[row + _LINE]
        if outcome == UNLEARNED and line:
            found = f"more of thread {self.draft.threads[thread]}"
            expected = f"none after the 'maybe commit' of its transaction from line {begun}"
            raise self.draft.error(f"found {found}, expected {expected}", line)
        if outcome == ABORTED or (empty and (outcome == UNLEARNED or not self._is_stamped(row))):
            return 0
        idle = row if empty else NONE
        return self._pass(thread, self.rows[row + _BEGIN], self.rows[row + _END], idle)

    def _pass(self, thread: int, begun: int, ended: int, idle: int) -> int:
        """Note the thread's next transaction that may commit. `idle` is its row if that is empty.

        An empty one has no event to keep its stamps. Nothing is lost if it ends no sooner than the
        one before it, and begins no later than the one after it: then whatever it would order
        through `so ; rt` or `rt ; so`, real time orders by itself.
        """
        before = self.idle[thread]
        if before != NONE and begun < self.rows[before + _BEGIN]:
            raise self._out_of_turn(before, "to begin no later than the next")
        if idle != NONE and ended < self.ended[thread]:
            raise self._out_of_turn(idle, "to end no sooner than the last")
        self.ended[thread], self.idle[thread] = ended, idle
        return 0

    def _out_of_turn(self, row: int, expected: str) -> Exception:
        reason = f"found an empty transaction with stamps, expected it {expected} of its thread"
        return self.draft.error(reason, self.rows[row + _LINE])

    def _is_stamped(self, row: int) -> bool:
        return self.rows[row + _BEGIN] != NO_BEGIN or self.rows[row + _END] != NO_END

    def _misplaced(self, event: int, found: str, expected: str) -> Exception:
        reason = f"found {found} within a transaction, expected {expected}"
        return self.draft.error(reason, self.draft.line[event])


def _differing(draft: Draft, row: int, found: str) -> Exception:
    start = draft.transactions.items[row + _START]
    reason = f"found {found} than at index {start}, expected the same throughout a transaction"
    return draft.error(reason, draft.at_line)


def _unfinished(draft: Draft, row: int, found: str, line: int) -> Exception:
    begun = draft.transactions.items[row + _LINE]
    expected = f"'commit', 'abort' or 'maybe commit' for the transaction from line {begun}"
    return draft.error(f"found {found}, expected {expected}", line)
