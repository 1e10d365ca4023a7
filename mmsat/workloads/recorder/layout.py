"""Where everything lies in a program's shared memory."""

import struct
from collections.abc import Iterable

from mmsat.workloads.recorder.recipe import Recipe

_LINE = 128  # bytes; cells this far apart share no cache line
_WASM_PAGE = 1 << 16
_CONSTANT_BYTES = 1 << 14
_TEXT_PAGE = 1 << 18
_ENTRY = 32
_SPARE_ENTRIES = 280  # more than the longest round logs
_TALLIES = ("started", "finished", "contended", "before_load", "after_load")


class Layout:
    """Hands out memory, and keeps the constants that the program finds it by.

    Attributes:
        globals: the value of each i32 global.
        arrays: the cell size of each array of locations.
    """

    def __init__(self, recipe: Recipe) -> None:
        self.globals: dict[str, int] = {}
        self.arrays: dict[str, int] = {}
        self.constants = bytearray()
        self._end = _LINE
        self._directory: list[int] = []
        self._reserve("constants_at", _CONSTANT_BYTES)
        for name in (*_TALLIES, "stop", "iovec", "written"):
            self._reserve(name, _LINE)
        self._reserve("page", _TEXT_PAGE + 4096)
        self._reserve("desks", _LINE * (recipe.threads + 1))
        quota = -(-recipe.ops // recipe.threads)
        for name, (cells, cell_size) in _arrays(recipe, quota).items():
            self._add_array(name, cells, cell_size)
        log_bytes = _aligned(_ENTRY * (quota + _SPARE_ENTRIES))
        self._reserve("logs", log_bytes * recipe.threads)
        self.globals |= {
            "threads": recipe.threads,
            "quota": quota,
            "width": recipe.width,
            "log_bytes": log_bytes,
            "page_bytes": _TEXT_PAGE,
            "directory": self._place_numbers(self._directory),
        }

    @property
    def pages(self) -> int:
        return -(-self._end // _WASM_PAGE)

    def place_text(self, text: str) -> int:
        return self._place(text.encode() + b"\0")

    def _place_numbers(self, numbers: Iterable[int]) -> int:
        return self._place(b"".join(struct.pack("<I", number) for number in numbers))

    def _place(self, data: bytes) -> int:
        if data not in self.constants:
            self.constants += data
        assert len(self.constants) <= _CONSTANT_BYTES
        return self.globals["constants_at"] + self.constants.index(data)

    def _reserve(self, name: str, size: int) -> None:
        self.globals[name] = self._end
        self._end += _aligned(size)

    def _add_array(self, name: str, cells: int, cell_size: int) -> None:
        """Locations `name0`, `name1` and so on, or just `name` if there is only one."""
        self._reserve(name, cells * cell_size)
        self.arrays[name] = cell_size
        self.globals[f"{name}_cells"] = cells
        step = cell_size if cells > 1 else 0
        self._directory += [self.globals[name], self._end, step, self.place_text(name)]


def _arrays(recipe: Recipe, quota: int) -> dict[str, tuple[int, int]]:
    """The workload's arrays of locations: by name, the number of cells and the bytes in each."""
    pairs, alone = recipe.threads // 2, (1, _LINE)
    fresh_each_round = (pairs * quota, recipe.width // 8)
    return {
        "random": {
            "long": (4, 8),
            "word": (4 + recipe.ops // 2048, 4),  # enough that 32 random bits don't come twice
            "own": (recipe.threads * _aligned(4 * quota + 512), 1),
        },
        "random-axe": {"v": (16, _LINE // 4)},
        "add-sub": {"counter": alone},
        "and-or": {"cell": fresh_each_round},
        "xor": {"bits": alone},
        "xchg": {"cell": alone},
        "lock": {"lock": alone, "counter": alone},
        "peterson": {
            "flag": (recipe.threads, _LINE),
            "turn": (pairs, _LINE),
            "counter": (pairs, _LINE),
        },
        "store-buffering": {"x": fresh_each_round, "y": fresh_each_round},
    }[recipe.workload]


def _aligned(size: int) -> int:
    return -(-size // _LINE) * _LINE
