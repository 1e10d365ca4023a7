"""What the reader of tests needs from an architecture."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

from mmsat.litmus.executor import Code
from mmsat.litmus.memory import Memory
from mmsat.litmus.scanner import Scanner


class Register(NamedTuple):
    """`name` is how herd7 prints it, and `rank` its place in that listing."""

    rank: int
    name: str


class Language(Protocol):
    model: str
    """The default."""

    def register(self, name: str) -> Register | None: ...

    def key(self, register: Register) -> Hashable:
        """What the code calls the register."""

    def threads(self, scanner: Scanner, memory: Memory) -> list[Code]:
        """Read the code. Every location whose address it can compute with is then in `memory`."""
