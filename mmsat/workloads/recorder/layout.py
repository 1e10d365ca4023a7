"""Where everything lies in a program's shared memory."""

import struct
from collections.abc import Iterable

from mmsat.workloads.recorder.opcodes import SIZES
from mmsat.workloads.recorder.recipe import Recipe

_LINE = 128  # bytes; cells this far apart share no cache line
_WASM_PAGE = 1 << 16
_CONSTANT_BYTES = 1 << 14
_TEXT_PAGE = 1 << 18
_ENTRY = 32
_SPARE_ENTRIES = 160  # more than the longest round logs
_TALLIES = ("started", "finished", "contended", "before_load", "after_load")

# For `random`, by width: the array's name, its rows of the 64 in the menu, and how many accesses
# a cell gets before another takes its place. Narrow cells are used little, as their values repeat.
_RANDOM_ARRAYS = {
    64: ("long", 40, 1 << 40),
    32: ("word", 20, 4096),
    16: ("half", 2, 32),
    8: ("byte", 2, 4),
}
_RANDOM_FIXED_CELLS = 63 + 4  # one for each opcode's first try, and the four in use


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
        self._add_locations(recipe, quota)
        log_bytes = _aligned(_ENTRY * (quota + _SPARE_ENTRIES))
        self._reserve("logs", log_bytes * recipe.threads)
        self.globals |= {
            "threads": recipe.threads,
            "quota": quota,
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
        step = cell_size if cells > 1 else 0
        self._directory += [self.globals[name], self._end, step, self.place_text(name)]

    def _add_locations(self, recipe: Recipe, quota: int) -> None:
        pairs, packed = recipe.threads // 2, recipe.width // 8
        if recipe.workload == "random":
            self._add_random_arrays(recipe.ops)
            return
        arrays = {
            "random-axe": {"v": (16, _LINE // 4)},
            "add-sub": {"counter": (1, _LINE)},
            "xor": {"bits": (1, _LINE)},
            "xchg": {"cell": (1, _LINE)},
            "lock": {"lock": (1, _LINE), "counter": (1, _LINE)},
            "peterson": {
                "flag": (recipe.threads, _LINE),
                "turn": (pairs, _LINE),
                "counter": (pairs, _LINE),
            },
            "store-buffering": {"x": (pairs * quota, packed), "y": (pairs * quota, packed)},
        }
        for name, (cells, cell_size) in arrays[recipe.workload].items():
            self._add_array(name, cells, cell_size)

    def _add_random_arrays(self, ops: int) -> None:
        """Cells are packed, so that an opcode that spills into its neighbours shows."""
        rows, more_rows = [], []
        for width, (name, share, lifetime) in _RANDOM_ARRAYS.items():
            length = ops * share // (64 * lifetime)
            self._add_array(name, _RANDOM_FIXED_CELLS + length, width // 8)
            sizes = [index for index, size in enumerate(SIZES) if size.width == width]
            own = [(size, self.globals[name], width // 8, length) for size in sizes]
            rows += own  # the menu opens with each size once
            more_rows += own * (share // len(own) - 1)
        self.globals["menu"] = self._place_numbers(n for row in rows + more_rows for n in row)


def _aligned(size: int) -> int:
    return -(-size // _LINE) * _LINE
