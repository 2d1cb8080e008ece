// The package's entry in Node, whose fetch() does not read files.
import { readFile } from "node:fs/promises";
import { loadBurin as load, type Burin, type WasmSource } from "./browser.js";

export * from "./browser.js";

/** Loads the compiler. A string is a path. By default burin.wasm comes from beside this file. */
export async function loadBurin(
  wasm: WasmSource = new URL("./burin.wasm", import.meta.url),
): Promise<Burin> {
  const isFile = typeof wasm === "string" || (wasm instanceof URL && wasm.protocol === "file:");
  return load(isFile ? await readFile(wasm) : wasm);
}
