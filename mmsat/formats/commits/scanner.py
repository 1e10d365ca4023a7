"""The fields of one line of a commit log, as Spike's `commit_log_print_insn` writes them.

    core   1: 3 0x80000068 (0x0cf4272f) x14 0x00000000 mem 0x80001000 mem 0x80001000 0x00000001

After the hart come the privilege, the pc, the instruction, each register that it wrote, the address
of each read, and the address and value of each write. A value has as many digits as it is wide.
"""

import re
import string

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.formats.source import not_text, quote
from mmsat.kinds import NONE
from mmsat.riscv.registers import F0, TRANSLATING

_ALL_BITS = 2**64 - 1
_NO_DIGIT = 16
_LOWER_CASE = 32
_LARGEST_DECIMAL = 2**32 - 1
_COMMIT = "a line of --log-commits, such as 'core 0: 3 0x80000000 (0x00000297) x5 0x80000000'"
# What Spike prints beside the log, and after `core N:` with -l.
_REMARK = re.compile(rb"(?i)warning:|\*\*\*\s(?:PASSED|FAILED)\s|#")
_DEBUGGING = re.compile(rb"(?i)(?:>>>>|exception|tval|Executed)\s")
_VECTOR_STATE = re.compile(rb"(?i)e[0-9]+[ \t]+mf?[0-9]+[ \t]+l[0-9]+")
_JOINED = re.compile(rb"(?i): [0-3] 0x")

_digits = buffers.octets(256)
for _byte in range(256):
    _digits[_byte] = int(chr(_byte), 16) if chr(_byte) in string.hexdigits else _NO_DIGIT


class Scanner:
    """Walks whole lines. The other attributes describe the latest instruction.

    Attributes:
        line: the latest line's number in its file.
        number, digits: the low 64 bits of the latest hexadecimal number, and its length.
        written: a bit for each `x` and `f` register that was written, but x0.
        value, value_digits: what the last of those got.
        translation: `NONE`, or whether a register that turns on address translation got a mode.
        reads, writes: how many accesses it made; the last of each is kept.
    """

    def __init__(self, file: str | None) -> None:
        self.file = file
        self.line = self.number = self.digits = 0
        self.hart = self.xlen = self.pc = self.word = 0
        self.written = self.value = self.value_digits = self.translation = 0
        self.reads = self.read_address = 0
        self.writes = self.write_address = self.stored = self.stored_digits = 0
        self.load(b"", False)

    def load(self, text: bytes, cut_off: bool) -> int:
        """Go to the start of `text`, which ends with a newline, though its file may not."""
        self.text, self.cut_off = text, cut_off
        self.at = self.line_start = 0
        return 0

    def scan(self) -> bool:
        """Pass a line, and say whether it retired an instruction."""
        self.line += 1
        self.line_start = self.at
        self._rest(self.at)
        if not self._take(b"core", 4):
            if self._peek() != ord("\n") and not _REMARK.match(self.text, self.at):
                raise self._error(_COMMIT, self.at)
            return self._skip()
        self.hart = self._decimal("a hart's number")
        self._expect(ord(":"))
        if not ord("0") <= self._peek() <= ord("3") or self.text[self.at + 1] > ord(" "):
            return self._skip_debugging()
        self._rest(self.at + 1)
        self._instruction()
        self.written = self.reads = self.writes = 0
        self.translation = NONE
        while self._peek() != ord("\n"):
            self._effect()
        self.at += 1
        return True

    def _instruction(self) -> int:
        start = self.at
        self._hexadecimal("a pc")
        if self.digits != 8 and self.digits != 16:
            raise self._error("a pc of 8 digits for RV32, or 16 for RV64", start)
        self.pc, self.xlen = self.number, 4 * self.digits
        self._expect(ord("("))
        start = self.at
        self._hexadecimal("an instruction")
        if self.number >> (32 if self.number & 3 == 3 else 16) or self.digits > 8:
            raise self._error("an instruction of 16 or 32 bits", start)
        self.word = self.number
        return self._expect(ord(")"))

    def _effect(self) -> int:
        letter = self._peek() | _LOWER_CASE
        if letter == ord("x") or letter == ord("f"):
            return self._register(F0 if letter == ord("f") else 0)
        if self._take(b"mem", 3):
            return self._access()
        if letter == ord("c") and _digits[self.text[self.at + 1]] < 10:
            return self._csr()
        if letter == ord("v"):
            self._rest(self.at + 1)
            self._decimal("a register's number")
            return self._hexadecimal("a register's value")
        vector = _VECTOR_STATE.match(self.text, self.at)
        if vector is None:
            raise self._error("a register, 'mem' or the end of the line", self.at)
        return self._rest(vector.end())

    def _register(self, first: int) -> int:
        start = self.at
        self._rest(start + 1)
        number = self._decimal("a register's number, as in x5")
        if number >= 32:
            raise self._error("a register from 0 to 31", start)
        self._hexadecimal("a register's value")
        bit = 1
        if first + number:
            self.written |= bit << first + number
            self.value, self.value_digits = self.number, self.digits
        return 0

    def _csr(self) -> int:
        self.at += 1
        csr = self._decimal("a CSR's number")
        if self._peek() == ord("_"):
            while self._peek() > ord(" "):
                self.at += 1
            self._rest(self.at)
        self._hexadecimal("a CSR's value")
        if csr in TRANSLATING:
            mode = self.number >> (60 if self.xlen == 64 else 31)
            self.translation = self.translation > 0 or mode != 0
        return 0

    def _access(self) -> int:
        start = self.at
        self._hexadecimal("an address")
        if 4 * self.digits != self.xlen:
            raise self._error(f"an address of {self.xlen // 4} digits, like the pc", start)
        if self._peek() != ord("0"):
            self.reads += 1
            self.read_address = self.number
            return 0
        self.writes += 1
        self.write_address = self.number
        self._hexadecimal("the value written")
        self.stored, self.stored_digits = self.number, self.digits
        return 0

    def _skip_debugging(self) -> bool:
        """A line of -l. Its instruction may yet trap, so only the line that retires it counts."""
        if self._peek() == ord("0"):
            self._instruction()
        elif not _DEBUGGING.match(self.text, self.at):
            raise self._error("a privilege from 0 to 3", self.at)
        return self._skip()

    def _skip(self) -> bool:
        at, plain = self.at, True
        while self.text[at] != ord("\n"):
            plain &= 0 < self.text[at] < 128
            # Processes that share an output may join lines, which would hide an instruction.
            if self.text[at] == ord(":") and _JOINED.match(self.text, at):
                raise self._error("one instruction on a line", at + 2)
            at += 1
        if not plain and not_text(self.text[self.at : at]):
            raise self._error("text", self.at)
        self.at = at + 1
        return False

    def _hexadecimal(self, expected: str) -> int:
        if self._peek() != ord("0") or self.text[self.at + 1] | _LOWER_CASE != ord("x"):
            raise self._error(f"{expected}, with 0x", self.at)
        first = at = self.at + 2
        total = 0
        while (digit := _digits[self.text[at]]) != _NO_DIGIT:
            total = (total << 4 | digit) & _ALL_BITS
            at += 1
        if at == first or self.text[at] > ord(")"):
            raise self._error(f"{expected} in hexadecimal", self.at)
        self.number, self.digits = total, at - first
        return self._rest(at)

    def _decimal(self, expected: str) -> int:
        at, total = self.at, 0
        while (digit := _digits[self.text[at]]) < 10 and total <= _LARGEST_DECIMAL:
            total = 10 * total + digit
            at += 1
        if at == self.at or total > _LARGEST_DECIMAL:
            raise self._error(expected, self.at)
        self._rest(at)
        return total

    def _take(self, word: bytes, length: int) -> bool:
        for index in range(length):
            if self.text[self.at + index] | _LOWER_CASE != word[index]:
                return False
        self._rest(self.at + length)
        return True

    def _expect(self, mark: int) -> int:
        if self._peek() != mark:
            raise self._error(f"'{mark:c}'", self.at)
        return self._rest(self.at + 1)

    def _peek(self) -> int:
        return self.text[self.at]

    def _rest(self, at: int) -> int:
        while self.text[at] == ord(" ") or self.text[at] == ord("\t"):
            at += 1
        self.at = at
        return 0

    def _error(self, expected: str, at: int) -> InputError:
        end = self.text.index(b"\n", at)
        tokens = self.text[at:end].decode(errors="replace").split(maxsplit=1)
        found = quote(tokens[0]) if tokens else "the end of the line"
        reason = not_text(self.text[self.line_start : end]) or f"found {found}, expected {expected}"
        return InputError(reason, self.file, self.line, at - self.line_start + 1)
