"""A stand-in for another maker's runtime: `python wasi_host.py PROGRAM.wasm`.

It knows nothing of the program. WASI is wasmtime's own, and only `thread-spawn` is added here.
"""

import sys
from itertools import count
from threading import Thread

import wasmtime

from mmsat.workloads.recorder.wasmtime_host import shared_memory, threaded_engine


def main(path):
    engine, ids = threaded_engine(), count(1)
    module = wasmtime.Module.from_file(engine, path)
    (needed,) = (item for item in module.imports if isinstance(item.type, wasmtime.MemoryType))
    memory = shared_memory(engine, needed.type.limits.min)

    def call(export, *arguments):
        store, linker = wasmtime.Store(engine), wasmtime.Linker(engine)
        config = wasmtime.WasiConfig()
        config.inherit_stdout()
        store.set_wasi(config)
        linker.define_wasi()
        linker.define(store, needed.module, needed.name, memory)
        i32 = wasmtime.ValType.i32
        spawner = wasmtime.Func(store, wasmtime.FuncType([i32()], [i32()]), spawn)
        linker.define(store, "wasi", "thread-spawn", spawner)
        linker.instantiate(store, module).exports(store)[export](store, *arguments)

    def spawn(argument):
        number = next(ids)
        Thread(target=call, args=("wasi_thread_start", number, argument)).start()
        return number

    try:
        call("_start")
    except wasmtime.ExitTrap as ending:
        sys.exit(ending.code)


if __name__ == "__main__":
    main(sys.argv[1])
