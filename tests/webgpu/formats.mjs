// Reads and writes numbers as buffers and textures hold them.

function fromHalf(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

function toHalf(real) {
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(real))), -14);
  const steps = Math.round(Math.abs(real) * 2 ** (10 - exponent));
  return (real < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + steps);
}

export function readFloat(bytes, at, size) {
  if (size === 2) return fromHalf(bytes.readUInt16LE(at));
  return size === 4 ? bytes.readFloatLE(at) : bytes.readDoubleLE(at);
}

// Describes a texture format whose channels are whole bytes. Returns undefined for any other.
// `step` is the distance between its values near a number, and `low` and `high` are its range.
export function describeFormat(name) {
  const match = /^(r|rg|rgba|depth)(8|16|32)(unorm|snorm|uint|sint|float)$/.exec(name);
  if (!match) return undefined;
  const [, layout, bits, kind] = match;
  const size = bits / 8;
  const common = { name, size, channels: layout === 'depth' ? 1 : layout.length };
  if (kind === 'float') {
    const high = size === 2 ? 65504 : Infinity;
    return {
      ...common,
      isFloat: true,
      low: -high,
      high,
      step: (real) => (size === 2 ? Math.max(Math.abs(real) * 2 ** -10, 2 ** -14) : 0),
      read: (bytes, at) => readFloat(bytes, at, size),
      write: (bytes, at, real) =>
        size === 2 ? bytes.writeUInt16LE(toHalf(real), at) : bytes.writeFloatLE(real, at),
    };
  }
  const isSigned = kind[0] === 's';
  const largest = 2 ** (bits - isSigned) - 1;
  const isFloat = kind.endsWith('norm');
  const scale = isFloat ? largest : 1;
  return {
    ...common,
    isFloat,
    low: !isSigned ? 0 : isFloat ? -1 : -largest - 1,
    high: largest / scale,
    step: () => 1 / scale,
    read: (bytes, at) => bytes[isSigned ? 'readIntLE' : 'readUIntLE'](at, size) / scale,
    write: (bytes, at, real) =>
      bytes[isSigned ? 'writeIntLE' : 'writeUIntLE'](Math.round(real * scale), at, size),
  };
}

// Software devices lack the tiers of optional storage formats. The interpreter does not round
// texels, so a format with 32 bits for each channel serves as well. Changes the reflection, and
// returns the code to go with it.
export function widenStorageFormats(code, webgpu) {
  const widen = (name) => {
    const channels = /^(rg|r)\d+[a-z]+$/.exec(name)?.[1] ?? 'rgba';
    return `${channels}32${/[su]int$/.exec(name)?.[0] ?? 'float'}`;
  };
  webgpu.features = webgpu.features.filter((name) => !name.startsWith('texture-formats-tier'));
  for (const { storageTexture: layout } of webgpu.bindings.filter((b) => b.storageTexture)) {
    layout.format = widen(layout.format);
    if (layout.access === 'read-write' && !layout.format.startsWith('r32')) {
      webgpu.features.push('texture-formats-tier2');
    }
  }
  return code.replace(/(?<=texture_storage_\w+<)\w+/g, widen);
}
