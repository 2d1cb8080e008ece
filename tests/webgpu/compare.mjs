// Compares what a device wrote with what the interpreter predicted.
import { readFloat } from './formats.mjs';
import { builtInSlot, describeSlot } from './signature.mjs';

const COLUMNS = 12;
const [BUFFER, IMAGE] = [0, 1]; // Of burin_space_kind.
// WebGPU has no point size.
const POINT_SIZE = builtInSlot('point_size');
const FRAG_DEPTH = builtInSlot('frag_depth');

// The spread comes from errors of 4 units in the last place. WGSL allows far more than that in
// functions such as sin, atan and pow, and so does Vulkan.
const SPREADS_ALLOWED = 64;
const ROUNDED = { relative: 2 ** -11, absolute: 2 ** -14 };
const UNROUNDED = { relative: 2 ** -17, absolute: 2 ** -23 };

export class Difference extends Error {}

function* resultsOf(trial) {
  const bytes = trial.bytes(trial.results);
  const table = new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
  for (let at = 0; at < table.length; at += COLUMNS) {
    const [kind, set, binding, item, address, size, isFloat] = table.subarray(at);
    const [value, high, known, knownHigh, spread] = table.subarray(at + 7);
    const key = `${set}.${binding}.${item}`;
    yield { kind, key, item, address, size, isFloat, value, high, known, knownHigh, spread };
  }
}

function isNear({ value, spread, size }, got, step = 0) {
  const { relative, absolute } = spread ? ROUNDED : UNROUNDED;
  const error = size === 2 ? Math.abs(value) * 2 ** -10 + 2 ** -14 : Math.abs(value) * relative;
  return Math.abs(got - value) <= SPREADS_ALLOWED * spread + error + absolute + step;
}

function differ(place, expected, got) {
  throw new Difference(`${place} should be ${expected} and is ${got}`);
}

function compareBytes(result, bytes, at, size, place) {
  if (result.isFloat) {
    const got = readFloat(bytes, at, size);
    if (!isNear(result, got)) differ(place, `${result.value} (spread ${result.spread})`, got);
    return;
  }
  const low = bytes.readUIntLE(at, Math.min(result.size, size, 4));
  if ((low ^ result.value) & result.known) differ(place, result.value, low);
  const high = size === 8 ? bytes.readUInt32LE(at + 4) : result.high;
  if ((high ^ result.high) & result.knownHigh) differ(`the top of ${place}`, result.high, high);
}

// The next two copy what was predicted over `before`, so that any other change can be found.
function compareInBuffer(result, { before, after }) {
  const { address, size } = result;
  const bytes = after?.bytes ?? before;
  const place = `byte ${address} of buffer ${result.key}`;
  if (result.known || result.knownHigh) compareBytes(result, bytes, address, size, place);
  bytes.copy(before, address, address, address + size);
}

function compareTexel(result, { before, after, format, size }) {
  // As burin_texel_address() packs them.
  const texel = Math.floor(result.address / 32);
  const channel = (result.address % 32) >> 3;
  const row = Math.floor(texel / 2 ** 22);
  const [x, y, z] = [texel % 2 ** 22, row % 2 ** 14, row >> 14];
  const place = `channel ${channel} of texel ${x}, ${y}, ${z} of image ${result.key}`;
  if (!after) differ(place, 'written', 'read-only');
  if (channel >= format.channels) return;
  const [start, texelBytes] = [after.at(x, y, z), format.channels * format.size];
  const index = (z * size[1] + y) * size[0] + x;
  after.bytes.copy(before, index * texelBytes, start, start + texelBytes);
  const at = start + channel * format.size;
  const value = result.isFloat || !format.low ? result.value : result.value | 0;
  const got = format.read(after.bytes, at);
  const isInRange = value >= format.low && value <= format.high;
  // Only the normalised formats are sure to clamp.
  if (!result.known || (!isInRange && !format.name.endsWith('norm'))) return;
  const clamped = Math.min(Math.max(value, format.low), format.high);
  const isRight = result.isFloat
    ? isNear({ ...result, value: clamped }, got, format.step(clamped))
    : !((got ^ value) & result.known);
  if (!isRight) differ(place, clamped, got);
}

function compareOutput(result, findOutput) {
  const slot = result.address / 8;
  if (!result.known || slot === POINT_SIZE) return;
  const place = `${describeSlot(slot)} of vertex or fragment ${result.item}`;
  const bytes = findOutput(result.item, slot) ?? differ(place, result.value, 'not an output');
  const value = slot === FRAG_DEPTH ? Math.min(Math.max(result.value, 0), 1) : result.value;
  compareBytes({ ...result, value }, bytes, 0, 4, place);
}

function requireUnchanged({ key, before, after, size }) {
  const rows = size ? size[1] * size[2] : 1;
  const length = before.length / rows;
  for (let row = 0; row < rows; row++) {
    const expected = before.subarray(row * length, (row + 1) * length);
    const got = after.bytes.subarray(size ? after.at(0, row, 0) : 0).subarray(0, length);
    if (expected.equals(got)) continue;
    const at = expected.findIndex((byte, i) => byte !== got[i]);
    differ(`byte ${row * length + at} of ${key}`, 'left alone', 'written');
  }
}

// Throws a Difference, or returns how many defined values agree.
export function compare(trial, bound, findOutput) {
  let compared = 0;
  for (const result of resultsOf(trial)) {
    compared += result.known ? 1 : 0;
    if (result.kind !== BUFFER && result.kind !== IMAGE) {
      compareOutput(result, findOutput);
      continue;
    }
    const places = bound.filter(({ key, before }) => key === result.key && before);
    const resource = places.find(({ after }) => after) ?? places[0];
    if (resource) (result.kind === BUFFER ? compareInBuffer : compareTexel)(result, resource);
    else if (result.known) differ(`resource ${result.key}`, 'written', 'not bound');
  }
  bound.filter(({ after }) => after).forEach(requireUnchanged);
  return compared;
}
