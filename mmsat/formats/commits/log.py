"""Turns each retired instruction into the events and dependencies that RVWMO speaks of."""

from collections.abc import Sequence

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats import bits, names, rules
from mmsat.formats.commits.effects import SPARE, Effect
from mmsat.formats.commits.hart import Hart
from mmsat.formats.commits.listing import Listing
from mmsat.formats.commits.scanner import Scanner
from mmsat.formats.commits.sites import Sites
from mmsat.formats.draft import RESERVED, Draft
from mmsat.formats.limits import MAX_HARTS, MAX_LINES, too_many
from mmsat.formats.source import Source
from mmsat.formats.spelling import Initial
from mmsat.kinds import DIFFERS, FENCE, NONE, READ, WRITE, Dependency
from mmsat.riscv import NAMES, Role
from mmsat.riscv.registers import F0
from mmsat.trace import Trace

ADDR, DATA, RMW = Dependency.ADDR, Dependency.DATA, Dependency.RMW
LOAD, STORE, LR, SC = Role.LOAD, Role.STORE, Role.LR, Role.SC
_ALL_BITS = 2**64 - 1
_LINE_BYTES, _EVENT_BYTES = 40, 100  # on the short side; room that is never used costs nothing


class Log:
    """The commit logs of one run, as a draft whose events are in the order of their lines.

    Attributes:
        lines_before: how many lines the earlier files had. Events count lines through all files.
        harts_before: how many harts they had.
        ignored: the first and the last address of each range that is left out, in two's complement.
    """

    def __init__(
        self, name: str | None, size: int, initial: Initial, ignored: Sequence[range]
    ) -> None:
        self.draft = Draft(name, size // _EVENT_BYTES, initial)
        self.draft.starts_unknown = initial is None
        self.files: list[tuple[str, int]] = []
        self.scanner = Scanner(None)
        self.sites = Sites(min(size // _LINE_BYTES, MAX_LINES))
        self.harts: list[Hart] = []
        self.controlling = buffers.Stack(0)
        self.lines_before = self.harts_before = 0
        self.ignored = buffers.longs(2 * len(ignored))
        for index, addresses in enumerate(ignored):
            self.ignored[2 * index] = bits.as_signed(addresses.start)
            self.ignored[2 * index + 1] = bits.as_signed(addresses.stop - 1)

    def read(self, source: Source) -> int:
        self.lines_before += self.scanner.line
        self.files.append((str(source.file), self.lines_before))
        self.harts_before = len(self.harts)
        self.scanner = scanner = Scanner(source.file)
        while block := source.next_block(scanner.line + 1):
            if self.lines_before + scanner.line > MAX_LINES:
                raise too_many("lines", MAX_LINES, source.file, scanner.line)
            scanner.load(block, source.cut_off)
            try:
                self._read_block(scanner)
            except InputError as error:
                raise source.explain(error, "commits") from None
        if len(self.harts) == self.harts_before:
            reason = "found a log that is empty of commits, expected the output of --log-commits"
            raise InputError(reason, source.file, max(scanner.line, 1), 1)
        return 0

    def finish(self) -> Trace:
        if not len(self.draft.locations):
            raise self._error(
                "found no access to memory that is not ignored, expected at least one"
            )
        trace = rules.finish(self.draft)
        trace.wording = Listing(trace, self.sites.columns(), self.files)
        return trace

    def _read_block(self, scanner: Scanner) -> int:
        while scanner.at < len(scanner.text):
            if not scanner.scan():
                self.sites.skip_line()
                continue
            self.draft.at_line = self.lines_before + scanner.line
            hart = self._hart(scanner.hart)
            effect = self.sites.add_line(hart.thread, scanner.pc, scanner.word, scanner.xlen)
            if effect.size:
                self._access(hart, effect)
            else:
                self._check_plain(effect)
                self._compute(hart, effect)
        return 0

    def _hart(self, number: int) -> Hart:
        thread = names.numbered_thread(self.draft, number)
        if thread == len(self.harts):
            if thread == MAX_HARTS:
                raise too_many("harts", MAX_HARTS, self.scanner.file, self.scanner.line)
            self.harts.append(Hart(self.draft, thread, self.controlling))
        elif thread < self.harts_before:
            raise self._error(f"found hart {number} in a second file, expected it in only one")
        return self.harts[thread]

    def _check_plain(self, effect: Effect) -> int:
        scanner = self.scanner
        if effect.refusal is not None or scanner.reads or scanner.writes:
            if effect.known:
                raise self._error(f"found 'mem' with {effect.name}, expected no access")
            found = effect.refusal or f"the instruction {effect.name}"
            reason = "which touches memory in a way that is not modelled"
            raise self._error(f"found {found}, {reason}, expected the accesses of RV32GC or RV64GC")
        if effect.known and scanner.written & ~effect.written:
            # As in Zfinx, which gives the words of F other registers.
            raise self._error(f"found other registers with {effect.name}, expected only its own")
        if scanner.translation > 0 or (scanner.translation == NONE and effect.sets_translation):
            found = "turns on" if scanner.translation > 0 else "may turn on"
            reason = f"found a write to satp, vsatp or hgatp that {found} address translation"
            raise self._error(f"{reason}, expected none: a log has no physical addresses then")
        return 0

    def _compute(self, hart: Hart, effect: Effect) -> int:
        if effect.is_fence:
            fence = self.draft.add(FENCE, hart.thread, NONE, 0, 0)
            self.draft.set_mark(fence, effect.mark)
            hart.follow_branches(fence)
        if effect.first_control:
            hart.branch(effect.first_control)
            hart.branch(effect.second_control)
        for at in range(0, len(effect.unions), 3):
            hart.unite(effect.unions[at], effect.unions[at + 1], effect.unions[at + 2])
        if not effect.known:
            # To lose a dependency only allows more; to keep a stale one could blame a good core.
            for register in range(2 * F0):
                if self.scanner.written >> register & 1:
                    hart.assign(register, NONE)
        return 0

    def _access(self, hart: Hart, effect: Effect) -> int:
        scanner = self.scanner
        self._check_access(effect)
        address = scanner.write_address if scanner.writes else scanner.read_address
        if effect.may_tear:
            return self._add_bytes(hart, effect, address)
        event = NONE
        if scanner.reads or scanner.writes:
            event = self._add_access(hart, effect, address, 0, effect.size)
        if effect.role == LR:
            hart.reserved, hart.reserved_address, hart.reserved_size = event, address, effect.size
        elif effect.role == SC:
            if scanner.writes:
                self._pair(hart, effect, address, event)
            hart.reserved_size = 0
        return hart.assign(effect.result, event)

    def _add_bytes(self, hart: Hart, effect: Effect, address: int) -> int:
        hart.assign(effect.result, NONE)
        for offset in range(effect.size):
            event = self._add_access(hart, effect, address, offset, 1)
            if effect.result:
                hart.assign(SPARE, event)
                hart.unite(effect.result, effect.result, SPARE)
        return 0

    def _add_access(self, hart: Hart, effect: Effect, address: int, offset: int, size: int) -> int:
        """The event for `size` of its bytes, or `NONE` if they are left out."""
        scanner, draft = self.scanner, self.draft
        address += offset
        mask = _ALL_BITS >> 64 - 8 * size
        ignored = self._ignored_bytes(address, size) if len(self.ignored) else 0
        if ignored == size:
            return NONE
        kind = loaded = stored = 0
        if scanner.reads and effect.result and not ignored:
            kind, loaded = READ, bits.as_signed(self._loaded(effect) >> 8 * offset & mask)
        elif scanner.reads:
            kind = READ | DIFFERS
        if scanner.writes:
            kind, stored = kind | WRITE, bits.as_signed(scanner.stored >> 8 * offset & mask)
        location = names.address(draft, bits.as_signed(address), names.HEXADECIMAL)
        event = draft.add(kind, hart.thread, location, loaded, stored)
        draft.set_size(event, size)
        if effect.role == LR or effect.role == SC:
            draft.set_mark(event, effect.mark | RESERVED)
        elif effect.mark:
            draft.set_mark(event, effect.mark)
        hart.depend(ADDR, effect.address, event)
        hart.depend(DATA, effect.data, event)
        hart.follow_branches(event)
        return event

    def _check_access(self, effect: Effect) -> int:
        """The line must say what its instruction does, and nothing else."""
        scanner, role = self.scanner, effect.role
        if scanner.written != effect.written:
            wanted = f"a value for {self._register(effect)}" if effect.result else "none"
            raise self._error(f"found other registers with {effect.name}, expected {wanted}")
        reads, writes = role != STORE and role != SC, role != LOAD and role != LR
        if role == SC:
            writes = scanner.value == 0 if effect.result else scanner.writes != 0
        if scanner.reads != reads or scanner.writes != writes:
            wanted = " and ".join(["'mem ADDRESS'"] * reads + ["'mem ADDRESS VALUE'"] * writes)
            found = f"{scanner.reads} read and {scanner.writes} written with {effect.name}"
            raise self._error(f"found {found}, expected {wanted or 'none, as it failed'}")
        if reads and writes and scanner.read_address != scanner.write_address:
            raise self._error(f"found two addresses with {effect.name}, expected the same twice")
        # Spike 1.1 drops the leading zero of a byte.
        short = effect.size == 1 and scanner.stored_digits == 1 and not scanner.cut_off
        if writes and scanner.stored_digits != 2 * effect.size and not short:
            found = f"{scanner.stored_digits} digits written by {effect.name}"
            raise self._error(f"found {found}, expected {2 * effect.size}")
        return 0

    def _loaded(self, effect: Effect) -> int:
        """The bytes that were read: the register without its extension, or its NaN box."""
        scanner, floats = self.scanner, effect.result >= F0
        width, size = 4 * scanner.value_digits, 8 * effect.size
        fits = width >= size and width % 32 == 0 if floats else width == scanner.xlen
        if not fits:
            found = f"{scanner.value_digits} digits in {self._register(effect)}"
            raise self._error(f"found {found}, expected as many as the register is wide")
        loaded = scanner.value & _ALL_BITS >> 64 - size
        upper = _ALL_BITS >> 64 - min(width, 64) ^ _ALL_BITS >> 64 - size
        ones = floats or (effect.extends_sign and loaded >> size - 1 != 0)
        if scanner.value != (loaded | upper if ones else loaded):
            how = "NaN-boxed" if floats else f"{'sign' if effect.extends_sign else 'zero'}-extended"
            found = f"{scanner.value:#x} in {self._register(effect)} after {effect.name}"
            raise self._error(f"found {found}, expected {size} bits, {how}")
        return loaded

    def _pair(self, hart: Hart, effect: Effect, address: int, event: int) -> int:
        if hart.reserved_size == NONE:
            return 0  # the log starts after its `lr`
        if not hart.reserved_size:
            reason = "expected an lr since the hart's last sc"
            raise self._error(f"found {effect.name} that succeeded, {reason}")
        if hart.reserved_address != address or hart.reserved_size != effect.size:
            found = f"{effect.name} that succeeded on other bytes than its lr's"
            raise self._error(f"found {found}, which is not modelled, expected the same")
        return self.draft.add_dependency(RMW, hart.reserved, event) if event != NONE else 0

    def _ignored_bytes(self, address: int, size: int) -> int:
        """How many of these bytes are ignored. The ranges are disjoint."""
        count = 0
        for at in range(0, len(self.ignored), 2):
            first = max(address, self.ignored[at] & _ALL_BITS)
            last = min(address + size - 1, self.ignored[at + 1] & _ALL_BITS)
            if first <= last:
                count += last - first + 1
        return count

    def _register(self, effect: Effect) -> str:
        number = effect.result
        return f"{'f' if number >= F0 else 'x'}{number % F0} ({NAMES[number]})"

    def _error(self, reason: str) -> InputError:
        return InputError(reason, self.scanner.file, self.scanner.line, 1)
