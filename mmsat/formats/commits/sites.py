"""Remembers which hart ran which instruction on each line, in eight bytes a line."""

from mmsat import buffers
from mmsat.buffers import Buffer
from mmsat.formats import bits, growing
from mmsat.formats.commits.effects import Effect
from mmsat.formats.numbering import Numbering
from mmsat.kinds import NONE


class Sites:
    """A site is an instruction at a pc. A pc gets another site if its instruction changes.

    Attributes:
        threads, sites: by line, from 0; `NONE` on a line without an instruction.
        pcs, codes: by site, its pc and its index in `words`.
        words, effects: number each word, with the width of the registers above its 32 bits.
        places, latest: number each pc, and give its latest site.
    """

    def __init__(self, lines: int) -> None:
        self.threads = buffers.Stack(lines)
        self.sites = buffers.Stack(lines)
        self.pcs = buffers.longs(8)
        self.codes = buffers.Stack(0)
        self.words = Numbering()
        self.effects: list[Effect] = []
        self.places = Numbering()
        self.latest = buffers.Stack(0)

    def skip_line(self) -> int:
        self.threads.push(NONE)
        return self.sites.push(NONE)

    def add_line(self, thread: int, pc: int, word: int, xlen: int) -> Effect:
        key = xlen << 32 | word
        place = self.places.of_number(bits.as_signed(pc))
        if place == self.latest.size:
            self.latest.push(self._add_site(pc, key))
        elif self.words.keys[self.codes.items[self.latest.items[place]]] != key:
            self.latest.items[place] = self._add_site(pc, key)
        site = self.latest.items[place]
        self.threads.push(thread)
        self.sites.push(site)
        return self.effects[self.codes.items[site]]

    def columns(self) -> dict[str, Buffer]:
        return {
            "threads": self.threads.used(),
            "sites": self.sites.used(),
            "pcs": self.pcs[: self.codes.size],
            "codes": self.codes.used(),
            "words": self.words.keys[: self.words.size],
        }

    def _add_site(self, pc: int, key: int) -> int:
        code = self.words.of_number(key)
        if code == len(self.effects):
            self.effects.append(Effect(key & 0xFFFFFFFF, key >> 32))
        site = self.codes.push(code)
        if site == len(self.pcs):
            self.pcs = growing.more_longs(self.pcs, site, 2 * site)
        self.pcs[site] = bits.as_signed(pc)
        return site
