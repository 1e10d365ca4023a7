// Runs a WASI program with threads on Node: node node.mjs PAGES PROGRAM.wasm
import { readFileSync, writeSync } from "node:fs";
import { Worker, isMainThread, workerData } from "node:worker_threads";

function instantiate(module, memory) {
  let spawned = 0;
  const view = new DataView(memory.buffer);
  const imports = {
    env: { memory },
    wasi: {
      "thread-spawn"(argument) {
        spawned += 1;
        const data = { module, memory, id: spawned, argument };
        // Left to share this process's output, a worker would make it non-blocking.
        new Worker(new URL(import.meta.url), { workerData: data, stdout: true, stderr: true });
        return spawned;
      },
    },
    wasi_snapshot_preview1: {
      // Writes the first vector only, as WASI allows.
      fd_write(file, vectors, count, written) {
        const [start, length] = [0, 4].map((field) => view.getUint32(vectors + field, true));
        view.setUint32(written, writeSync(file, new Uint8Array(memory.buffer, start, length)), true);
        return 0;
      },
      proc_exit: (status) => process.exit(status),
    },
  };
  return new WebAssembly.Instance(module, imports).exports;
}

if (isMainThread) {
  const [pages, path] = process.argv.slice(2);
  const memory = new WebAssembly.Memory({ initial: +pages, maximum: +pages, shared: true });
  instantiate(new WebAssembly.Module(readFileSync(path)), memory)._start();
} else {
  const { module, memory, id, argument } = workerData;
  try {
    instantiate(module, memory).wasi_thread_start(id, argument);
  } catch (error) {
    // The main thread is inside the program, and would never get to an error event.
    writeSync(2, `thread ${argument}: ${error}\n`);
    process.kill(process.pid);
  }
}
