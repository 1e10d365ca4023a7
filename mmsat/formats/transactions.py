"""Notes where a draft's transactions begin and end, and makes groups of their events.

`Draft.transactions` has a row for each, in the order of their beginnings, and `Draft.open_rows` has
the row of each thread's unfinished one. So an event costs nothing until the draft is finished.
"""

from mmsat import buffers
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
    rows = draft.transactions
    growing.extend(draft.open_rows, thread + 1, NONE)
    if draft.open_rows.items[thread] != NONE:
        raise _unfinished(draft, draft.open_rows.items[thread], "'begin'", draft.at_line)
    if rows.size >= _ROW * MAX_EVENTS:
        raise too_many("transactions", MAX_EVENTS, draft.file, draft.at_line)
    draft.open_rows.items[thread] = row = rows.size
    for _ in range(_ROW):
        rows.push(0)
    rows.items[row + _THREAD], rows.items[row + _START] = thread, draft.size
    rows.items[row + _BEGIN], rows.items[row + _LINE] = stamp, draft.at_line
    return 0


def end(draft: Draft, thread: int, outcome: int, stamp: int) -> int:
    row = draft.open_rows.items[thread] if thread < draft.open_rows.size else NONE
    if row == NONE:
        reason = f"found the end of a transaction, expected '{draft.threads[thread]}: begin' first"
        raise draft.error(reason, draft.at_line)
    if outcome == UNLEARNED and stamp != NO_END:
        reason = "found an end stamp, expected none with 'maybe': its outcome was never learned"
        raise draft.error(reason, draft.at_line)
    rows = draft.transactions
    draft.check_stamps(rows.items[row + _BEGIN], stamp)
    rows.items[row + _STOP], rows.items[row + _OUTCOME] = draft.size, outcome
    rows.items[row + _END] = stamp
    draft.open_rows.items[thread] = NONE
    return 0


class Grouper:
    """`group` gives events their transaction's stamps and outcome; `describe` completes the trace.

    Attributes:
        row, first: by thread, the row of its latest transaction, and the first event of that.
    """

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.rows = self.draft.transactions.items
        self.row = buffers.ints(len(self.draft.threads), NONE)
        self.first = buffers.ints(len(self.row), NONE)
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
            return self._leave(thread, draft.line[event])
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
        # No event could carry its stamps, by which it orders its session's other transactions.
        if empty and outcome == COMMITTED and self._is_stamped(row):
            raise self.draft.error(
                "found an empty transaction, expected an access or no stamps", begun
            )
        return 0

    def _is_stamped(self, row: int) -> bool:
        return self.rows[row + _BEGIN] != NO_BEGIN or self.rows[row + _END] != NO_END

    def _misplaced(self, event: int, found: str, expected: str) -> Exception:
        reason = f"found {found} within a transaction, expected {expected}"
        return self.draft.error(reason, self.draft.line[event])


def _unfinished(draft: Draft, row: int, found: str, line: int) -> Exception:
    begun = draft.transactions.items[row + _LINE]
    expected = f"'commit', 'abort' or 'maybe commit' for the transaction from line {begun}"
    return draft.error(f"found {found}, expected {expected}", line)
