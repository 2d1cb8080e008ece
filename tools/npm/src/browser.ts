// The package's entry, wherever burin.wasm can be fetched: in a page, a worker or a bundle.
import { Burin } from "./burin.js";

export { BurinError, type ErrorCode } from "./error.js";
export type { BindingMap, Move, Place } from "./bindings.js";
export type * from "./burin.js";
export type { Options, TranslateOptions } from "./options.js";
export type * from "./reflection.js";
export type { Spirv } from "./scope.js";
export type { Feature, Target } from "./target.js";

/** burin.wasm: its address, its bytes, or the module compiled from them. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

async function download(address: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(address);
  if (!response.ok) {
    throw new Error(`cannot load burin from ${address}: HTTP status ${response.status}`);
  }
  return response.arrayBuffer();
}

/** Loads the compiler. By default burin.wasm comes from beside this file. */
export async function loadBurin(
  wasm: WasmSource = new URL("./burin.wasm", import.meta.url),
): Promise<Burin> {
  if (wasm instanceof WebAssembly.Module) {
    return new Burin(wasm);
  }
  const source: string | URL | BufferSource = wasm;
  const isAddress = typeof source === "string" || source instanceof URL;
  return new Burin(await WebAssembly.compile(isAddress ? await download(source) : source));
}
