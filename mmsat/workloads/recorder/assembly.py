"""Puts a recipe together as one WASI program, from the parts in `wat/`."""

import math
from importlib.resources import files
from typing import NamedTuple

from mmsat.workloads.recorder.faults import FAULTS, HELD_STORE, code_of
from mmsat.workloads.recorder.layout import Layout
from mmsat.workloads.recorder.opcodes import OPERATORS, SIZES, Opcode, Size
from mmsat.workloads.recorder.recipe import ACCESSES, Recipe

HUNG_NOTE = "# The run hung, and the watchdog ended it.\n"

_TICK_SECONDS = 0.002
_SECONDS_TO_START = 60

_IMPORTS = """\
(import "wasi" "thread-spawn" (func $thread_spawn (param i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
(import "env" "memory" (memory {pages} {pages} shared))
(export "memory" (memory 0))"""


class Program(NamedTuple):
    """A WASI program that runs a workload and prints its trace.

    Attributes:
        text: the module, in WebAssembly's text format.
        pages: the size of the shared memory that it imports.
        opcodes: those that it puts to the test.
    """

    text: str
    pages: int
    opcodes: frozenset[Opcode]

    def binary(self) -> bytes:
        from wasmtime import wat2wasm

        return bytes(wat2wasm(self.text))


def assemble(recipe: Recipe) -> Program:
    layout = Layout(recipe)
    library = _Library(recipe, layout)
    workload = _part(recipe.workload).format_map(library)
    if "(func $leave" not in workload:
        workload += "(func $leave)"
    parts = [
        _IMPORTS.format(pages=layout.pages),
        *_constants(recipe, layout),
        *(_array_function(name, cell_size) for name, cell_size in layout.arrays.items()),
        *library.functions.values(),
        HELD_STORE,
        workload,
        _part("harness"),
        _part("printer"),
    ]
    return Program("\n".join(["(module", *parts, ")\n"]), layout.pages, frozenset(library.opcodes))


def _part(name: str) -> str:
    return (files(__package__) / "wat" / f"{name}.wat").read_text(encoding="utf-8")


def _constants(recipe: Recipe, layout: Layout) -> list[str]:
    title = f"# {recipe.command}\n# It must satisfy {recipe.model}.\n"
    if recipe.broken:
        title += f"# On purpose, it runs a {recipe.broken} {FAULTS[recipe.broken].description}.\n"
    numbers = layout.globals | {
        "title": layout.place_text(title),
        "hung_note": layout.place_text(HUNG_NOTE),
        "complaint": layout.place_text("the runtime did not start all the threads\n"),
        "digits": layout.place_text("0123456789abcdef"),
        "tick_microseconds": round(_TICK_SECONDS * 1e6),
        "patient_ticks": math.ceil(recipe.patience / _TICK_SECONDS),
        "ticks_to_start": round(_SECONDS_TO_START / _TICK_SECONDS),
        "constant_bytes": len(layout.constants),
    }
    data = "".join(f"\\{byte:02x}" for byte in layout.constants)
    return [
        *(f"(global ${name} i32 (i32.const {number}))" for name, number in numbers.items()),
        f"(global $seed i64 (i64.const {recipe.seed}))",
        f'(data $constants "{data}")',
    ]


def _array_function(name: str, cell_size: int) -> str:
    offset = f"(i32.mul (local.get $cell) (i32.const {cell_size}))"
    head = f"${name}_at (param $cell i32) (result i32)"
    return f"(func {head} (i32.add (global.get ${name}) {offset}))"


class _Library:
    """Gives a function for each `{name}` in a workload, and defines those that were asked for.

    A name is a family of opcodes, or `get` and `set` for the recipe's accesses.
    """

    def __init__(self, recipe: Recipe, layout: Layout) -> None:
        self.recipe = recipe
        self.layout = layout
        self.accesses = ACCESSES[recipe.accesses]
        # Below 64 bits there is an i32 and an i64 opcode, and seeds take turns with them.
        sizes = [size for size in SIZES if size.width == recipe.width]
        self.size = sizes[recipe.seed % len(sizes)]
        self.functions: dict[str, str] = {}
        self.opcodes: set[Opcode] = set()

    def __getitem__(self, name: str) -> str:
        match name:
            case "get":
                return self._access("$get", "(result i64)", self.accesses.load, "(i64.const 0)")
            case "set":
                return self._access("$set", "(param $a i64)", self.accesses.store, "(local.get $a)")
            case "swap":
                return self._opcode("xchg", self.size, "T: { X == R; X := A }\n")
            case "every_opcode":
                families = (*self.accesses.load, *self.accesses.store, "cmpxchg", *OPERATORS)
                return " ".join(self._opcode(family, size) for family in families for size in SIZES)
        return self._opcode(name, self.size)

    def _opcode(self, family: str, size: Size, line: str | None = None) -> str:
        opcode = Opcode(family, size)
        name, code = f"${opcode.name}", code_of(opcode, self.recipe.broken)
        self.opcodes.add(opcode)
        self.functions[name] = opcode.function(name, code, line, self.layout.place_text)
        return name

    def _access(self, name: str, signature: str, families: tuple[str, ...], operand: str) -> str:
        calls = []
        for family in families:
            arguments = ["(local.get $at)", operand][: Opcode(family, self.size).arity]
            call = f"(call {' '.join([self._opcode(family, self.size), *arguments])})"
            calls.append(f"(drop {call})" if family == "xchg" else call)
        self.functions[name] = f"(func {name} (param $at i32) {signature} {' '.join(calls)})"
        return name
