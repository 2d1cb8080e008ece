// The package's calls, on an instance of burin.wasm.
import type { Calls, Pointer } from "./calls.js";
import { checkObject } from "./checks.js";
import { BurinError } from "./error.js";
import { writeOptions, writeTranslateOptions } from "./options.js";
import type { Options, TranslateOptions } from "./options.js";
import type { Reflection, TranslatedReflection } from "./reflection.js";
import { Scope, WORD, type Spirv } from "./scope.js";
import { readTree } from "./tree.js";

const WGSL = 0;
const TRANSLATION_SIZE = 2 * WORD;

// The C library refers to these only to report a fatal error of its own.
function abort(): never {
  throw new Error("the C library gave up");
}
const SYSTEM = { wasi_snapshot_preview1: { fd_close: abort, fd_seek: abort, fd_write: abort } };

export interface Optimized {
  spirv: Uint32Array;
  /** Of the output. With a binding map, its `mapping` says what went where. */
  reflection: Reflection;
}

export interface Translation {
  code: string;
  reflection: TranslatedReflection;
}

export interface PipelineStage {
  spirv: Spirv;
  /** What messages call it. */
  name?: string;
  /** The one entry point to take, if the module has several. */
  entryPoint?: string;
}

export interface PipelineTranslation {
  /** The WGSL of each stage, in the order given. */
  codes: string[];
  reflection: TranslatedReflection;
}

function addStage(scope: Scope, pipeline: Pointer, given: Spirv | PipelineStage, index: number) {
  const where = `stages[${index}]`;
  const stage = typeof given === "object" && given && "spirv" in given ? given : { spirv: given };
  checkObject(stage, where, ["spirv", "name", "entryPoint"]);
  const { spirv, name = where, entryPoint }: PipelineStage = stage;
  const [words, count] = scope.writeModule(spirv, name);
  const entry = entryPoint === undefined ? 0 : scope.writeText(entryPoint);
  scope.check(
    scope.c.burin_pipeline_add(pipeline, scope.writeText(name), words, count, entry),
    `${name}: it is empty, or the pipeline has too many stages`,
  );
}

function reflectOutput(scope: Scope): unknown {
  return readTree(scope, (out) => scope.c.burin_reflect_output(scope.context, out));
}

function readTranslations(scope: Scope, at: Pointer, length: number): PipelineTranslation {
  const read = (index: number) => scope.readText(scope.readWord(at + index * TRANSLATION_SIZE));
  return {
    codes: Array.from({ length }, (_, index) => read(index)),
    reflection: reflectOutput(scope) as TranslatedReflection,
  };
}

/** The compiler, as `loadBurin()` gives it. Its calls are synchronous, and leave nothing to free. */
export class Burin {
  readonly #module: WebAssembly.Module;
  #calls: Calls | undefined;
  /** As `MAJOR.MINOR.PATCH`. */
  readonly version: string;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.version = this.#run((scope) => scope.readText(scope.c.burin_version()));
  }

  /** Optimises a module, as `burin opt` does. */
  optimize(spirv: Spirv, options: Options = {}): Optimized {
    return this.#run((scope) => {
      const chosen = writeOptions(scope, options);
      const [words, count] = scope.writeModule(spirv);
      const out = scope.allocate(2 * WORD);
      scope.check(scope.c.burin_optimize(scope.context, chosen, words, count, out, out + WORD));
      return {
        spirv: scope.readWords(scope.readWord(out), scope.readWord(out + WORD)),
        reflection: reflectOutput(scope) as Reflection,
      };
    });
  }

  /** Describes a module's entry points, resources and constants, as `burin reflect` does. */
  reflect(spirv: Spirv): Reflection {
    return this.#run((scope) => {
      const [words, count] = scope.writeModule(spirv);
      const reflect = (out: Pointer) => scope.c.burin_reflect(scope.context, words, count, out);
      return readTree(scope, reflect) as Reflection;
    });
  }

  /** Optimises a module and writes it as WGSL, as `burin translate --to=wgsl` does. */
  translate(spirv: Spirv, options: TranslateOptions = {}): Translation {
    return this.#run((scope) => {
      const chosen = writeTranslateOptions(scope, options);
      const [words, count] = scope.writeModule(spirv);
      const out = scope.allocate(TRANSLATION_SIZE);
      scope.check(scope.c.burin_translate(scope.context, chosen, WGSL, words, count, out));
      const { codes, reflection } = readTranslations(scope, out, 1);
      return { code: codes[0], reflection };
    });
  }

  /** The same for a pipeline's stages, which get one set of bindings, and varyings that match. */
  translatePipeline(
    stages: readonly (Spirv | PipelineStage)[],
    options: TranslateOptions = {},
  ): PipelineTranslation {
    if (!Array.isArray(stages) || !stages.length) {
      throw new TypeError("stages must be an array of one or more modules");
    }
    return this.#run((scope) => {
      const { c } = scope;
      const chosen = writeTranslateOptions(scope, options);
      const pipeline = scope.own(c.burin_pipeline_create(0), c.burin_pipeline_destroy);
      for (const [index, stage] of stages.entries()) {
        addStage(scope, pipeline, stage, index);
      }
      const out = scope.allocate(stages.length * TRANSLATION_SIZE);
      scope.check(c.burin_translate_pipeline(scope.context, chosen, WGSL, pipeline, out));
      return readTranslations(scope, out, stages.length);
    });
  }

  #instantiate(): Calls {
    const calls = new WebAssembly.Instance(this.#module, SYSTEM).exports as unknown as Calls;
    calls._initialize();
    return calls;
  }

  #run<T>(work: (scope: Scope) => T): T {
    let scope: Scope | undefined;
    try {
      scope = new Scope((this.#calls ??= this.#instantiate()));
      const result = work(scope);
      scope.close();
      return result;
    } catch (error) {
      if (error instanceof BurinError || error instanceof TypeError) {
        scope?.close();
        throw error;
      }
      // A trap or a full stack stops the library halfway, so the next call gets a new instance.
      this.#calls = undefined;
      throw new BurinError("internal", `burin stopped: ${String(error)}`, { cause: error });
    }
  }
}
