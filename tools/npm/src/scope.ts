// One call from JavaScript: copies values into and out of the module's memory, and frees all that
// the call made when it ends. A view of the memory dies when that grows, so none is kept.
import type { Calls, Pointer, Status } from "./calls.js";
import { BurinError, type ErrorCode } from "./error.js";

/** A SPIR-V module, as bytes or words. */
export type Spirv = ArrayBufferLike | ArrayBufferView;

export const WORD = 4;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const CODES: ErrorCode[] = ["out-of-memory", "invalid-argument", "invalid-module", "unsupported"];

function bytesOf(spirv: Spirv): Uint8Array {
  if (ArrayBuffer.isView(spirv)) {
    return new Uint8Array(spirv.buffer, spirv.byteOffset, spirv.byteLength);
  }
  // `instanceof` would turn away a buffer from another frame.
  if (Object.prototype.toString.call(spirv).endsWith("ArrayBuffer]")) {
    return new Uint8Array(spirv);
  }
  throw new TypeError("a SPIR-V module must be a typed array or an ArrayBuffer");
}

export class Scope {
  readonly #releases: (() => void)[] = [];
  readonly context: Pointer;

  constructor(readonly c: Calls) {
    this.context = this.own(c.burin_context_create(0), c.burin_context_destroy);
  }

  close(): void {
    this.#releases.reverse().forEach((release) => release());
  }

  /** Takes a new object, which is NULL if memory ran out. */
  own(object: Pointer, destroy: (object: Pointer) => void): Pointer {
    if (!object) {
      throw new BurinError("out-of-memory", "out of memory");
    }
    this.#releases.push(() => destroy(object));
    return object >>> 0;
  }

  /** Throws unless the status is success. Calls that take no context need a message from here. */
  check(status: Status, ifInvalid?: string): void {
    if (!status) {
      return;
    }
    const code = CODES[status - 1] ?? "internal";
    const message = this.readText(this.c.burin_context_message(this.context));
    const fallback = (code === "invalid-argument" && ifInvalid) || code.replaceAll("-", " ");
    throw new BurinError(code, message || fallback);
  }

  allocate(size: number): Pointer {
    return this.own(size < 2 ** 32 ? this.c.malloc(size || 1) : 0, this.c.free);
  }

  writeText(text: string): Pointer {
    if (typeof text !== "string" || text.includes("\0")) {
      throw new TypeError(`expected a string with no NUL in it, not ${String(text)}`);
    }
    return this.#write(new TextEncoder().encode(`${text}\0`));
  }

  writeModule(spirv: Spirv, name?: string): [words: Pointer, count: number] {
    const bytes = bytesOf(spirv);
    if (bytes.length % WORD) {
      const message = `not SPIR-V: its ${bytes.length} bytes are not a whole number of words`;
      throw new BurinError("invalid-module", name ? `${name}: ${message}` : message);
    }
    return [this.#write(bytes), bytes.length / WORD];
  }

  /** A pointer or a size that a call has stored. */
  readWord(at: Pointer): number {
    return new DataView(this.c.memory.buffer).getUint32(at, true);
  }

  readWords(at: Pointer, count: number): Uint32Array {
    return new Uint32Array(this.c.memory.buffer, at, count).slice();
  }

  readText(at: Pointer): string {
    const rest = new Uint8Array(this.c.memory.buffer, at >>> 0);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  #write(bytes: Uint8Array): Pointer {
    const at = this.allocate(bytes.length);
    new Uint8Array(this.c.memory.buffer).set(bytes, at);
    return at;
  }
}
