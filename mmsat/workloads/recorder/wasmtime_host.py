"""Runs a program on wasmtime, in this process, with as much of WASI as the program uses."""

import ctypes
import os
import struct
import threading
from contextlib import suppress
from typing import Any

import wasmtime
from wasmtime import _ffi

from mmsat.errors import UndecidedError
from mmsat.workloads.recorder.assembly import Program

_STDOUT = 1


def run(program: Program) -> bytes:
    """What the program prints."""
    try:
        return _Host(program).run()
    except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
        raise UndecidedError(f"wasmtime failed: {error}") from None


class _SharedMemory(wasmtime.SharedMemory):
    def _as_extern(self) -> Any:
        # The library's own version passes a pointer to this pointer.
        union = _ffi.wasmtime_extern_union(sharedmemory=self.ptr())
        return _ffi.wasmtime_extern_t(_ffi.WASMTIME_EXTERN_SHAREDMEMORY, union)


def shared_memory(engine: wasmtime.Engine, pages: int) -> wasmtime.SharedMemory:
    return _SharedMemory(engine, wasmtime.MemoryType(wasmtime.Limits(pages, pages), shared=True))


def threaded_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.wasm_threads = True
    config.shared_memory = True
    return wasmtime.Engine(config)


class _Host:
    def __init__(self, program: Program) -> None:
        self.engine = threaded_engine()
        self.module = wasmtime.Module(self.engine, program.text)
        self.memory = shared_memory(self.engine, program.pages)
        self.base = ctypes.addressof(self.memory.data_ptr().contents)
        self.output = bytearray()
        self.complaints = bytearray()
        self.errors: list[Exception] = []
        self.spawned = 0
        self.status = 0

    def run(self) -> bytes:
        # On a thread of its own, so that this one is free to receive Ctrl-C.
        self._start("_start").join()
        if self.errors:
            raise self.errors[0]
        if self.status:
            raise UndecidedError(f"wasmtime failed: {self.complaints.decode().strip()}")
        return bytes(self.output)

    def _start(self, export: str, *arguments: int) -> threading.Thread:
        """Call `export` on a new thread, in an instance of its own."""
        store, i32 = wasmtime.Store(self.engine), wasmtime.ValType.i32
        imports: list[Any] = [
            wasmtime.Func(store, wasmtime.FuncType([i32()], [i32()]), self._thread_spawn),
            wasmtime.Func(store, wasmtime.FuncType([i32()] * 4, [i32()]), self._fd_write),
            wasmtime.Func(store, wasmtime.FuncType([i32()], []), self._proc_exit),
            self.memory,
        ]
        function = wasmtime.Instance(store, self.module, imports).exports(store)[export]
        thread = threading.Thread(target=self._call, args=(function, store, arguments), daemon=True)
        thread.start()
        return thread

    def _call(self, function: Any, store: wasmtime.Store, arguments: tuple[int, ...]) -> None:
        if arguments:
            _pin(arguments[0])
        with store:  # the library keeps its callbacks, and with them the memory, until it closes
            try:
                function(store, *arguments)
            except _ExitError:
                pass
            except Exception as error:
                self.errors.append(error)

    def _thread_spawn(self, argument: int) -> int:
        self.spawned += 1
        self._start("wasi_thread_start", self.spawned, argument)
        return self.spawned

    def _fd_write(self, file: int, vectors: int, count: int, written: int) -> int:
        """Writes the first vector only, as WASI allows."""
        start, length = struct.unpack("<II", ctypes.string_at(self.base + vectors, 8))
        sink = self.output if file == _STDOUT else self.complaints
        sink += ctypes.string_at(self.base + start, length)
        ctypes.memmove(self.base + written, struct.pack("<I", length), 4)
        return 0

    def _proc_exit(self, status: int) -> None:
        self.status = status
        raise _ExitError


def _pin(thread_id: int) -> None:
    """Deal threads out over the cores. A busy Linux would leave them all on one, never racing."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setaffinity(0, {cores[thread_id % len(cores)]})


class _ExitError(Exception):
    """Unwinds the program from `proc_exit`."""
