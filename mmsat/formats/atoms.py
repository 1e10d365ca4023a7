"""Cuts a draft's sized accesses into one event for each atom of memory that they cover.

An aligned access becomes a group. A misaligned one becomes an access for each byte, unless only an
operator's width gave it a size: that is atomic wherever it is.
"""

from mmsat import buffers
from mmsat.buffers import Bytes, Longs, Stack
from mmsat.formats import bits, growing, values, widths
from mmsat.formats.draft import LOADED, OPERAND, STORED, Draft, Statement
from mmsat.formats.limits import MAX_EVENTS, too_many
from mmsat.formats.memory import Memory
from mmsat.kinds import FENCE, INITIAL, NONE, NOTIFY, UNCERTAIN, Dependency
from mmsat.trace import parts
from mmsat.trace.columns import Trace
from mmsat.trace.wording import CutWording

RMW = Dependency.RMW
_ALL_BITS = 2**64 - 1


class Cutter:
    """`cut` rewrites a draft whose values are settled, and `describe` completes its trace.

    Attributes:
        size: by access, its bytes; 0 on a cell, and for a fence.
        start: by access, the first of its events; one more entry ends the last.
        origins, atoms: by event, its access and its location.
    """

    def __init__(self, draft: Draft, widest: Bytes) -> None:
        self.draft = draft
        self.widest = widest
        self.memory = Memory(draft, widest)
        self.size = buffers.octets(self.draft.size)
        self.start = buffers.ints(self.draft.size + 1, 0)
        self.origins, self.atoms = Stack(self.draft.size), Stack(self.draft.size)
        self.group = buffers.ints(0, 0)

    def cut(self) -> int:
        draft = self.draft
        self._cover()
        self.memory.divide()
        self._list_atoms()
        draft.initials = self._cut_statements(draft.initials, False)
        draft.finals = self._cut_statements(draft.finals, True)
        if self.origins.size > draft.size:
            self._group()
            self._cut_dependencies()
            self._cut_pins()
            self._cut_columns()
        draft.location = self.atoms.used()
        draft.locations = self.memory.names
        return 0

    def describe(self, trace: Trace) -> int:
        trace.layout = self.memory.layout
        trace.group = self.group
        for location in range(trace.location_count):
            trace.width[location] = 8 * self.memory.size[location] or 64
        if self.origins.size > len(self.size) and self.draft.wording is not None:
            origins = growing.plain_data(self.origins.used(), "i")
            trace.wording = CutWording(self.draft.wording, origins)
        return 0

    def _cover(self) -> int:
        draft, memory = self.draft, self.memory
        for access in range(draft.size):
            place = draft.location[access]
            if place == NONE or not self.widest[place]:
                continue
            self.size[access] = size = widths.size_of(draft, access, self.widest)
            memory.cover(place, size, self._is_bytewise(access))
            if memory.is_misaligned(place, size):
                memory.misaligned[draft.line[access], memory.address[place] & _ALL_BITS] = size
        for place, _, _, size in draft.initials + draft.finals:
            memory.cover(place, size or self.widest[place], False)
        return 0

    def _is_bytewise(self, access: int) -> bool:
        draft = self.draft
        if not len(draft.access_size) or not draft.access_size[access]:
            return False
        return self.memory.is_misaligned(draft.location[access], self.size[access])

    def _list_atoms(self) -> int:
        draft, memory = self.draft, self.memory
        for access in range(draft.size):
            place, kind = draft.location[access], draft.kind[access]
            atom, offset = NONE, 0
            if place != NONE and not self.size[access]:
                self._check_cell(place, draft.line[access])
            while True:
                atom = NONE if place == NONE else memory.location(place, offset, atom)
                self.origins.push(access)
                self.atoms.push(atom)
                offset += memory.size[atom] if self.size[access] else 0
                if offset >= self.size[access] or kind & NOTIFY:
                    break
                if kind & (FENCE | UNCERTAIN):
                    self._check_divisible(access)
            self.start[access + 1] = self.origins.size
            if self.origins.size > MAX_EVENTS:
                raise too_many("events", MAX_EVENTS, draft.file, draft.line[access])
        return 0

    def _check_cell(self, cell: int, line: int) -> int:
        if self.memory.overlaps(cell):
            found = f"{self.draft.locations[cell]} within a sized access"
            raise self.draft.error(f"found {found}, expected it to have a size too", line)
        return 0

    def _check_divisible(self, access: int) -> int:
        if self.draft.kind[access] & FENCE:
            reason = "found a wait on bytes that are also used apart, expected one size there"
        elif self._is_bytewise(access):
            reason = "found 'maybe' on a misaligned access, expected an aligned one"
        else:
            return 0
        raise self.draft.error(reason, self.draft.line[access])

    def _cut_statements(self, statements: list[Statement], were_read: bool) -> list[Statement]:
        memory = self.memory
        found: list[Statement] = []
        for place, value, line, size in statements:
            size = size or self.widest[place]
            if not size:
                self._check_cell(place, line)
                found.append((memory.first[place], value, line, 0))
                continue
            assert value is not None
            low, high = bits.as_signed(value & _ALL_BITS), bits.as_signed(value >> 64 & _ALL_BITS)
            if size < 8 and were_read:
                low = values.fitted(self.draft, low, 8 * size, line)
            atom, offset = NONE, 0
            while offset < size:
                atom = memory.location(place, offset, atom)
                found.append((atom, _piece(low, high, offset, memory.size[atom], size), line, 0))
                offset += memory.size[atom]
        return found

    def _group(self) -> int:
        group, grouped = buffers.ints(self.origins.size, 0), False
        for access in range(self.draft.size):
            first, end = self.start[access], self.start[access + 1]
            as_one = end > first + 1 and not self._is_bytewise(access)
            grouped |= as_one
            for event in range(first, end):
                group[event] = first if as_one else event
        if grouped:
            self.group = group
        return 0

    def _cut_dependencies(self) -> int:
        """Each event depends on all that its access did; a reservation is one for each atom."""
        draft, rows = self.draft, self.draft.dependencies
        draft.dependencies = Stack(rows.size)
        end = 0
        while end < rows.size:
            first, access = end, rows.items[end + 2]
            while end < rows.size and rows.items[end + 2] == access:
                end += 3
            draft.at_line = draft.line[access]
            for event in range(self.start[access], self.start[access + 1]):
                for row in range(first, end, 3):
                    kind, read = rows.items[row], rows.items[row + 1]
                    if kind != RMW:
                        for part in range(self.start[read], self.start[read + 1]):
                            draft.add_dependency(kind, part, event)
                    elif self._partner(read, event) != NONE:
                        draft.add_dependency(kind, self._partner(read, event), event)
        return 0

    def _cut_pins(self) -> int:
        draft, rows = self.draft, self.draft.pins
        draft.pins = Stack(rows.size)
        for row in range(0, rows.size, 3):
            source, read = rows.items[row], rows.items[row + 1]
            draft.at_line = rows.items[row + 2]
            for event in range(self.start[read], self.start[read + 1]):
                if source == INITIAL:
                    draft.add_pin(INITIAL, event)
                elif self._partner(source, event) != NONE:
                    draft.add_pin(self._partner(source, event), event)
        return 0

    def _partner(self, access: int, event: int) -> int:
        """The event of `access` on the atom of `event`, or `NONE`.

        If the two accesses share no atom it is the first, for the usual checks to refuse.
        """
        own = self.origins.items[event]
        overlap = False
        for part in range(self.start[access], self.start[access + 1]):
            if self.atoms.items[part] == self.atoms.items[event]:
                return part
            for other in range(self.start[own], self.start[own + 1]):
                overlap |= self.atoms.items[part] == self.atoms.items[other]
        return NONE if overlap else self.start[access]

    def _cut_columns(self) -> int:
        draft, origins = self.draft, self.origins.used()
        draft.loaded = self._cut_values(draft.loaded, LOADED)
        draft.stored = self._cut_values(draft.stored, STORED)
        if len(draft.operand):
            draft.operand = self._cut_values(draft.operand, OPERAND)
        draft.kind = parts.octets_at(draft.kind, origins)
        draft.thread = buffers.gather(draft.thread, origins)
        draft.line = buffers.gather(draft.line, origins)
        draft.begin = parts.longs_at(draft.begin, origins)
        draft.end = parts.longs_at(draft.end, origins)
        draft.operator = parts.octets_at(draft.operator, origins)
        draft.mark = parts.octets_at(draft.mark, origins)
        draft.size = len(origins)
        return 0

    def _cut_values(self, column: Longs, field: int) -> Longs:
        pieces = buffers.longs(self.origins.size)
        for access in range(len(self.size)):
            first, end, size = self.start[access], self.start[access + 1], self.size[access]
            pieces[first] = low = column[access]
            if end == first + 1:
                continue
            high = self.draft.high_halves.get((access, field), 0) if size == 16 else 0
            offset = 0
            for event in range(first, end):
                length = self.memory.size[self.atoms.items[event]]
                pieces[event] = _piece(low, high, offset, length, size)
                offset += length
        return pieces


def _piece(low: int, high: int, offset: int, length: int, size: int) -> int:
    """`length` bytes from `offset` of a value of `size`. The last keeps what does not fit."""
    if size < 8 and offset + length == size:
        return low >> 8 * offset
    if offset >= 8:
        return bits.wrap(high >> 8 * (offset - 8), 8 * length)
    pattern = (low & _ALL_BITS) >> 8 * offset
    if offset:
        pattern |= (high & _ALL_BITS) << 8 * (8 - offset)
    return bits.wrap(bits.as_signed(pattern), 8 * length)
