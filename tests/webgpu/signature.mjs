// Reads an entry point's inputs and outputs from its WGSL. Each has a slot, as in the interpreter.
import { Unsupported } from './device.mjs';

const BUILT_IN_SLOT = 4 << 24;
const SLOTS_EACH = 256;
export const DISCARDED_SLOT = 8 << 24;

// By SPIR-V's numbers.
const BUILT_INS = {
  position: 0,
  point_size: 1,
  clip_distances: 3,
  sample_mask: 20,
  frag_depth: 22,
  vertex_index: 42,
  instance_index: 43,
  base_vertex: 4424,
  base_instance: 4425,
  draw_index: 4426,
  view_index: 4440,
};

export function builtInSlot(name) {
  return BUILT_IN_SLOT + SLOTS_EACH * BUILT_INS[name];
}

export function describeSlot(slot) {
  if (slot === DISCARDED_SLOT) return 'the discard';
  if (slot < BUILT_IN_SLOT) return `location ${slot >> 2}, component ${slot % 4}`;
  const which = slot % SLOTS_EACH;
  const name = Object.keys(BUILT_INS).find((known) => builtInSlot(known) === slot - which);
  return `${name ?? 'a built-in'}, component ${which}`;
}

const SCALAR_OF_SUFFIX = { f: 'f32', i: 'i32', u: 'u32', h: 'f16' };
const ATTRIBUTE = /@\w+(?:\([^)]*\))?/g;
const DECLARATION = /((?:@\w+(?:\([^)]*\))?\s*)*)(\w+)\s*:\s*(\w+(?:<[^>]*>)?)/g;

function describe(attributes, name, type) {
  const location = /@location\((\d+)/.exec(attributes)?.[1];
  const builtIn = /@builtin\((\w+)/.exec(attributes)?.[1];
  if (attributes.includes('@blend_src')) throw new Unsupported('it blends two sources');
  const scalar = /[fiu]32|f16/.exec(type)?.[0] ?? SCALAR_OF_SUFFIX[type.at(-1)];
  return {
    name,
    type,
    scalar,
    builtIn,
    location: location && Number(location),
    interpolation: /@interpolate\([^)]*\)/.exec(attributes)?.[0] ?? '',
    components: Number(/^vec(\d)|,\s*(\d+)/.exec(type)?.slice(1).join('') ?? 1),
    slot: builtIn ? builtInSlot(builtIn) : 4 * location,
  };
}

function declarationsIn(text) {
  return [...text.matchAll(DECLARATION)].map((match) => describe(...match.slice(1)));
}

// `asFunction` is the code with the entry point made into an ordinary function.
export function readSignature(code, stage, name) {
  const header = new RegExp(`@${stage}\\s+fn ${name}\\(([^{]*?)\\)\\s*(?:->\\s*(\\w+)\\s*)?\\{`);
  const [whole, parameters, result] = header.exec(code);
  const members = result && new RegExp(`struct ${result}\\s*\\{([^}]*)\\}`).exec(code)[1];
  return {
    inputs: declarationsIn(parameters),
    outputs: declarationsIn(members ?? ''),
    asFunction: code.replace(whole, whole.replace(ATTRIBUTE, '')),
  };
}

// Returns WGSL that builds an input from the array of words `words`, starting at `first`.
export function unpack({ type, scalar, components }, words, first) {
  const wide = scalar === 'f16' ? 'f32' : scalar;
  const parts = Array.from(
    { length: components },
    (_, k) => `${scalar}(bitcast<${wide}>(${words}[${first} + ${k}]))`,
  );
  return `${type}(${parts.join(', ')})`;
}

// Stores the four words of one vertex's input.
export function pack(bytes, word, input, trial, vertex) {
  for (let k = 0; k < input.components; k++) {
    const value = trial.input(vertex, input.slot + k);
    if (input.scalar[0] === 'f') bytes.writeFloatLE(value, 4 * (word + k));
    else bytes.writeUInt32LE(value >>> 0, 4 * (word + k));
  }
}
