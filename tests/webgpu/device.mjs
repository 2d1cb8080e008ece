// Opens Dawn, and wraps the few operations that every stage needs.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

// Thrown when the runner cannot repeat a trial, through no fault of the WGSL.
export class Unsupported extends Error {}

// `folder` is where the package `webgpu` was installed.
export async function openDevice(folder) {
  const path = createRequire(join(folder, 'package.json')).resolve('webgpu');
  const { create, globals } = await import(pathToFileURL(path));
  Object.assign(globalThis, globals);
  // Dawn crashes if this object is collected while its device is in use.
  globalThis.gpu = create(['backend=vulkan']);
  const adapter = await globalThis.gpu.requestAdapter();
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (typeof adapter.limits[name] === 'number') requiredLimits[name] = adapter.limits[name];
  }
  const requiredFeatures = [...adapter.features];
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
  // A lost device reports no errors, so it would pass everything.
  device.lost.then(({ message }) => {
    console.error(`the device was lost: ${message}`);
    process.exit(1);
  });
  return device;
}

// Returns what the action returns, or throws the first error that the device raises during it.
export async function checked(device, action) {
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  let result;
  let thrown;
  try {
    result = action();
  } catch (error) {
    thrown = error;
  }
  const [invalid, internal] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  if (thrown) throw thrown;
  if (invalid ?? internal) throw new Error((invalid ?? internal).message);
  return result;
}

// The commands of one trial, with the objects that they use and the bytes that they read back.
export class Work {
  constructor(device) {
    this.device = device;
    this.encoder = device.createCommandEncoder();
    this.owned = [];
    this.copies = [];
    this.readSize = 0;
  }

  buffer(bytes, usage) {
    usage |= GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({ size: bytes.byteLength, usage });
    this.device.queue.writeBuffer(buffer, 0, bytes);
    this.owned.push(buffer);
    return buffer;
  }

  texture(descriptor) {
    const texture = this.device.createTexture(descriptor);
    this.owned.push(texture);
    return texture;
  }

  // Each of the two reads returns an object whose `bytes` are set by finish().
  read(size, copy) {
    const pending = { offset: this.readSize, size, copy };
    this.readSize += Math.ceil(size / 256) * 256;
    this.copies.push(pending);
    return pending;
  }

  readBuffer(source) {
    return this.read(source.size, (buffer, offset) =>
      this.encoder.copyBufferToBuffer(source, 0, buffer, offset, source.size),
    );
  }

  readTexture(texture, origin, size, texelBytes) {
    const bytesPerRow = Math.ceil((size[0] * texelBytes) / 256) * 256;
    const pending = this.read(bytesPerRow * size[1] * size[2], (buffer, offset) => {
      const destination = { buffer, offset, bytesPerRow, rowsPerImage: size[1] };
      this.encoder.copyTextureToBuffer({ texture, origin }, destination, size);
    });
    pending.at = (x, y, z) => (z * size[1] + y) * bytesPerRow + x * texelBytes;
    return pending;
  }

  submit() {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.staging = this.device.createBuffer({ size: this.readSize + 4, usage });
    this.owned.push(this.staging);
    for (const { copy, offset } of this.copies) copy(this.staging, offset);
    this.device.queue.submit([this.encoder.finish()]);
  }

  async finish() {
    await this.staging.mapAsync(GPUMapMode.READ);
    const all = Buffer.from(this.staging.getMappedRange().slice(0));
    for (const copy of this.copies) copy.bytes = all.subarray(copy.offset, copy.offset + copy.size);
  }

  destroy() {
    for (const object of this.owned) object.destroy();
  }
}

// Makes a pipeline layout from the reflection's GPUBindGroupLayoutEntries.
export function makeLayout(device, bindings) {
  const count = Math.max(0, ...bindings.map(({ group }) => group + 1));
  const bindGroupLayouts = Array.from({ length: count }, (_, number) =>
    device.createBindGroupLayout({ entries: bindings.filter(({ group }) => group === number) }),
  );
  return { bindGroupLayouts, layout: device.createPipelineLayout({ bindGroupLayouts }) };
}

// Throws if the reflection asks for more than this device has.
export function requireSupport(device, { features, limits }) {
  const missing =
    features.find((name) => !device.features.has(name)) ??
    Object.keys(limits).find((name) => limits[name] > device.limits[name]);
  if (missing) throw new Unsupported(`the device lacks ${missing}`);
}
