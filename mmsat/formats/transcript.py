"""Keeps the lines of trace text that writing the trace out again would not give back.

A pipe can't be read twice, so they are copied as they pass. A plain line costs a byte at most.
"""

from bisect import bisect_right

from mmsat.trace.wording import Wording

_PAGE_BYTES = 1 << 16


class Transcript(Wording):
    """Text in pages of whole lines, where a line that was not kept is blank or missing.

    Attributes:
        first_lines: the number of each page's first line.
        shared: the text of each event that shares its line.
    """

    def __init__(
        self, first_lines: list[int], pages: list[bytes], shared: dict[int, bytes]
    ) -> None:
        self.first_lines = first_lines
        self.pages = pages
        self.shared = shared
        self._opened: tuple[int, list[bytes]] = -1, []

    def line(self, line: int) -> str:
        page = bisect_right(self.first_lines, line) - 1
        if page < 0:
            return ""
        opened, lines = self._opened
        if opened != page:
            self._opened = _, lines = page, self.pages[page].split(b"\n")
        row = line - self.first_lines[page]
        return lines[row].decode().strip() if row < len(lines) else ""

    def event(self, event: int, line: int) -> str:
        if event not in self.shared:
            return self.line(line)
        _, mark, comment = self.line(line).partition("#")
        return f"{self.shared[event].decode().strip()} {mark}{comment}".rstrip()


class Copyist:
    """Makes the transcripts of a file's traces, one after another."""

    def __init__(self) -> None:
        self.page = bytearray()
        self.begin()

    def begin(self) -> int:
        self.first_lines: list[int] = []
        self.pages: list[bytes] = []
        self.used = self.next_line = 0
        return 0

    def keep(self, text: bytes, start: int, end: int, first_line: int, last_line: int) -> int:
        """Copy the whole lines `text[start:end]`."""
        if self.used and self.used + first_line - self.next_line + end - start > len(self.page):
            self._turn_page()
        if not self.used:
            self.first_lines.append(first_line)
            self.next_line = first_line
            if end - start > len(self.page):
                self.page = bytearray(max(end - start, _PAGE_BYTES))
        page, used = self.page, self.used
        for _ in range(first_line - self.next_line):
            page[used] = ord("\n")
            used += 1
        for at in range(start, end):
            page[used + at - start] = text[at]
        self.used = used + end - start
        self.next_line = last_line + 1
        return 0

    def finish(self, shared: dict[int, bytes]) -> Transcript:
        if self.used:
            self._turn_page()
        return Transcript(self.first_lines, self.pages, shared)

    def _turn_page(self) -> int:
        self.pages.append(bytes(self.page[: self.used]))
        self.used = 0
        return 0
