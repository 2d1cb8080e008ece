// The types of reflection, which has the keys of `burin reflect --json`. docs/reflection.md and
// docs/wgsl.md explain them.
import type { Feature } from "./target.js";

export type Stage =
  | "vertex"
  | "tessellation_control"
  | "tessellation_evaluation"
  | "geometry"
  | "task"
  | "mesh"
  | "fragment"
  | "compute"
  | "ray_generation"
  | "any_hit"
  | "closest_hit"
  | "miss"
  | "intersection"
  | "callable"
  | "kernel";

export type DescriptorType =
  | "sampler"
  | "combined_image_sampler"
  | "sampled_image"
  | "storage_image"
  | "uniform_texel_buffer"
  | "storage_texel_buffer"
  | "uniform_buffer"
  | "storage_buffer"
  | "input_attachment"
  | "acceleration_structure"
  | "mutable";

export interface Length {
  /** 0 for a runtime array. */
  length: number;
  stride?: number;
  specialized?: true;
  constant_id?: number;
}

export interface Type {
  /** A scalar such as `f32`, or `struct`, `pointer` or `other`. */
  type: string;
  components?: number;
  columns?: number;
  array?: Length[];
  struct?: string;
  members?: Member[];
  /** An index into `pointees`. */
  pointee?: number;
}

export interface Qualifiers {
  offset?: number;
  matrix_stride?: number;
  location?: number;
  component?: number;
  index?: number;
  input_attachment_index?: number;
  built_in?: string;
  row_major?: true;
  flat?: true;
  no_perspective?: true;
  centroid?: true;
  sample?: true;
  patch?: true;
  per_primitive?: true;
  invariant?: true;
  coherent?: true;
  volatile?: true;
  restrict?: true;
}

export interface Member extends Type, Qualifiers {
  name: string;
  size?: number;
}

export interface InterfaceVariable extends Type, Qualifiers {
  name: string;
  used: boolean;
}

export interface EntryPoint {
  name: string;
  stage: Stage;
  workgroup_size?: Length[];
  /** Indices into the reflection's lists of the same names. */
  descriptors: number[];
  push_constants: number[];
  inputs: InterfaceVariable[];
  outputs: InterfaceVariable[];
}

export interface Block {
  block: string;
  /** In bytes, up to any runtime array. */
  size: number;
  members: Member[];
}

export interface Resource {
  name: string;
  used: boolean;
  stages: Stage[];
}

export interface Descriptor extends Resource, Qualifiers, Partial<Block> {
  set: number;
  binding: number;
  type: DescriptorType;
  /** 1 unless it is an array, and 0 if that is unbounded. */
  count: number;
  array?: Length[];
  access: "read" | "write" | "read_write" | "none";
  read?: boolean;
  written?: boolean;
  atomic?: boolean;
  sampled?: boolean;
  compared?: boolean;
  dimension?: string;
  format?: string;
  arrayed?: boolean;
  multisampled?: boolean;
  depth?: boolean;
  sampled_type?: string;
}

export interface SpecializationConstant {
  name: string;
  id: number;
  type: string;
  /** As text that the option `constants` takes. */
  default: string;
}

/** Where a resource of the source went. */
export interface Mapping {
  name: string;
  type: DescriptorType;
  from?: { set: number; binding: number };
  to: { set: number; binding: number };
  /** It is a half of a combined image sampler. */
  split?: boolean;
  /** It is this element of an array of descriptors. */
  element?: number;
  /** It is the buffer that the push constants became. */
  push_constants?: boolean;
}

export interface Reflection {
  burin_reflection: number;
  entry_points: EntryPoint[];
  descriptors: Descriptor[];
  push_constants: (Resource & Block)[];
  constants: SpecializationConstant[];
  pointees: Type[];
  mapping?: Mapping[];
}

export type ViewDimension = "1d" | "2d" | "2d-array" | "cube" | "cube-array" | "3d";

export type StorageFormat =
  | `${"r" | "rg" | "rgba"}${8 | 16}${"unorm" | "snorm" | "uint" | "sint"}`
  | `${"r" | "rg" | "rgba"}${"16float" | "32float" | "32uint" | "32sint"}`
  | "rg11b10ufloat"
  | "rgb10a2uint"
  | "rgb10a2unorm";

/** A `GPUBindGroupLayoutEntry`, with its group and its name in the WGSL. */
export interface WebGpuBinding {
  group: number;
  binding: number;
  name: string;
  visibility: number;
  buffer?: { type: "uniform" | "storage" | "read-only-storage"; minBindingSize: number };
  sampler?: { type: "filtering" | "non-filtering" | "comparison" };
  texture?: {
    sampleType: "float" | "unfilterable-float" | "depth" | "sint" | "uint";
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
  storageTexture?: {
    access: "write-only" | "read-only" | "read-write";
    viewDimension: ViewDimension;
    format: StorageFormat;
  };
}

export interface WebGpuLocation {
  name: string;
  location: number;
  type: "f32" | "i32" | "u32";
  components: number;
}

export interface WebGpuEntryPoint {
  name: string;
  wgsl_name: string;
  stage: "vertex" | "fragment" | "compute";
  /** The index of its module among the pipeline's. */
  module: number;
  workgroup_size?: [number, number, number];
  /** Indices into `webgpu.bindings`. */
  bindings: number[];
  inputs: WebGpuLocation[];
  outputs: WebGpuLocation[];
}

export interface WebGpuOverride {
  name: string;
  wgsl_name: string;
  id?: number;
  module: number;
  /** It has no default in the WGSL, so a pipeline must give its value. */
  required?: boolean;
}

export interface WebGpuReflection {
  entry_points: WebGpuEntryPoint[];
  bindings: WebGpuBinding[];
  overrides: WebGpuOverride[];
  /** For `requiredFeatures`. */
  features: Feature[];
  /** What `navigator.gpu.wgslLanguageFeatures` must have. */
  language_features: string[];
  /** For `requiredLimits`: those that must be above WebGPU's defaults. */
  limits: Record<string, number>;
}

export interface TranslatedReflection extends Reflection {
  mapping: Mapping[];
  webgpu: WebGpuReflection;
}
