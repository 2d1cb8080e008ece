// What burin.wasm exports: calls of include/burin/, and the allocator. The build reads this list.

/** An address in the module's memory. NULL is 0. */
export type Pointer = number;
/** A `burin_status`. Success is 0. */
export type Status = number;

export interface Calls {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  free(memory: Pointer): void;

  burin_version(): Pointer;
  burin_context_create(allocator: 0): Pointer;
  burin_context_destroy(context: Pointer): void;
  burin_context_message(context: Pointer): Pointer;

  burin_options_create(allocator: 0): Pointer;
  burin_options_destroy(options: Pointer): void;
  burin_options_set(options: Pointer, option: number, on: boolean): Status;
  burin_options_set_constant_text(options: Pointer, idOrName: Pointer, value: Pointer): Status;
  burin_options_set_binding_map(options: Pointer, map: Pointer): Status;
  burin_options_set_target(options: Pointer, target: Pointer): Status;

  burin_target_create(allocator: 0, builtIn: Pointer, target: Pointer): Status;
  burin_target_destroy(target: Pointer): void;
  burin_target_set(target: Pointer, key: Pointer, value: Pointer): Status;

  burin_binding_map_create(allocator: 0): Pointer;
  burin_binding_map_destroy(map: Pointer): void;
  burin_binding_map_set(map: Pointer, which: number, on: boolean): Status;
  burin_binding_map_move(
    map: Pointer,
    set: number,
    binding: number,
    part: number,
    toSet: number,
    toBinding: number,
  ): Status;
  burin_binding_map_move_name(
    map: Pointer,
    name: Pointer,
    part: number,
    toSet: number,
    toBinding: number,
  ): Status;
  burin_binding_map_move_set(
    map: Pointer,
    set: number,
    part: number,
    toSet: number,
    offset: number,
  ): Status;
  burin_binding_map_move_push_constants(map: Pointer, toSet: number, toBinding: number): Status;

  burin_pipeline_create(allocator: 0): Pointer;
  burin_pipeline_destroy(pipeline: Pointer): void;
  burin_pipeline_add(
    pipeline: Pointer,
    name: Pointer,
    words: Pointer,
    count: number,
    entryPoint: Pointer,
  ): Status;

  burin_optimize(
    context: Pointer,
    options: Pointer,
    words: Pointer,
    count: number,
    out: Pointer,
    outCount: Pointer,
  ): Status;
  burin_translate(
    context: Pointer,
    options: Pointer,
    language: number,
    words: Pointer,
    count: number,
    out: Pointer,
  ): Status;
  burin_translate_pipeline(
    context: Pointer,
    options: Pointer,
    language: number,
    pipeline: Pointer,
    out: Pointer,
  ): Status;

  burin_reflect(context: Pointer, words: Pointer, count: number, reflection: Pointer): Status;
  burin_reflect_output(context: Pointer, reflection: Pointer): Status;
  burin_reflection_kind_of(part: Pointer): number;
  burin_reflection_count(part: Pointer): number;
  burin_reflection_at(part: Pointer, index: number): Pointer;
  burin_reflection_key(record: Pointer, index: number): Pointer;
  burin_reflection_number(part: Pointer, key: 0): bigint;
  burin_reflection_text(part: Pointer, key: 0): Pointer;
}
