// Binds a trial's buffers, textures and samplers where the reflection says that they have gone.
import { Unsupported } from './device.mjs';
import { describeFormat } from './formats.mjs';
import { builtInSlot } from './signature.mjs';

const SAMPLED_FORMATS = { depth: 'depth16unorm', uint: 'rgba32uint', sint: 'rgba32sint' };
const DRAW_PARAMETERS = ['base_vertex', 'base_instance', 'draw_index', 'view_index'];
const MAX_UNIFORM_BYTES = 65536;

// Returns the trial's name for what belongs at a binding.
function originOf(mapping, { group, binding, name }) {
  const move = mapping.find(({ to }) => to.set === group && to.binding === binding);
  if (move?.push_constants) return 'push';
  if (name.startsWith('draw_parameters')) return 'draw';
  if (!move?.from) throw new Error(`the mapping does not say what belongs at ${group}.${binding}`);
  return `${move.from.set}.${move.from.binding}.${move.element ?? 0}`;
}

function bindBuffer(work, { buffer: layout }, key, trial) {
  let given = trial.bytes(trial.buffers[key] ?? [0, 0]);
  if (key === 'draw') {
    const words = Uint32Array.from(DRAW_PARAMETERS, (name) => trial.input(0, builtInSlot(name)));
    given = Buffer.from(words.buffer);
  }
  const isUniform = layout.type === 'uniform';
  if (trial.readsLength && !isUniform && given.length && given.length < layout.minBindingSize) {
    throw new Unsupported('a buffer is shorter than its block');
  }
  const before = Buffer.alloc(Math.max(given.length, Math.ceil(layout.minBindingSize / 16) * 16));
  given.copy(before);
  const buffer = work.buffer(before, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);
  const size = isUniform ? Math.min(before.length, MAX_UNIFORM_BYTES) : before.length;
  const after = layout.type === 'storage' ? work.readBuffer(buffer) : undefined;
  return { resource: { buffer, size }, before, after };
}

function encodeTexels(format, words, count) {
  if (format.size === 4 && format.channels === 4) return words.subarray(0, 16 * count);
  const bytes = Buffer.alloc(count * format.channels * format.size);
  for (let i = 0; i < count * format.channels; i++) {
    const at = 16 * Math.floor(i / format.channels) + 4 * (i % format.channels);
    const value = format.isFloat ? words.readFloatLE(at) : words.readInt32LE(at);
    format.write(bytes, i * format.size, value);
  }
  return bytes;
}

// A multisampled texture cannot be copied to, so its texels are drawn. All samples are alike.
function multisample(work, source, sampleType) {
  const { device, encoder } = work;
  if (!sampleType.endsWith('float')) {
    throw new Unsupported(`a multisampled texture holds ${sampleType}`);
  }
  const texture = work.texture({
    size: [source.width, source.height],
    format: source.format,
    sampleCount: 4,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var source: texture_2d<f32>;
      @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1);
      }
      @fragment fn copy(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return textureLoad(source, vec2u(at.xy), 0);
      }`,
  });
  const fragment = { module, targets: [{ format: source.format }] };
  const stages = { vertex: { module }, fragment, multisample: { count: 4 } };
  const pipeline = device.createRenderPipeline({ layout: 'auto', ...stages });
  const entries = [{ binding: 0, resource: source.createView() }];
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
  return texture;
}

function bindTexture(work, { texture: sampled, storageTexture: stored }, key, trial) {
  const { viewDimension } = sampled ?? stored;
  const floats = sampled?.multisampled ? 'rgba16float' : 'rgba32float';
  const name = stored?.format ?? SAMPLED_FORMATS[sampled.sampleType] ?? floats;
  const format = describeFormat(name);
  if (!format) throw new Unsupported(`a texture has the packed format ${name}`);
  const given = trial.textures[key];
  const size = given?.size ?? [1, 1, viewDimension.startsWith('cube') ? 6 : 1];
  const is3D = viewDimension === '3d';
  const { COPY_SRC, COPY_DST, STORAGE_BINDING, TEXTURE_BINDING } = GPUTextureUsage;
  let texture = work.texture({
    size,
    format: name,
    dimension: is3D ? '3d' : '2d',
    mipLevelCount: given && sampled ? given.levels : 1,
    usage: COPY_SRC | COPY_DST | (stored ? STORAGE_BINDING : TEXTURE_BINDING),
  });
  const texelBytes = format.channels * format.size;
  let words = given && trial.bytes(given.texels);
  let before;
  for (let mipLevel = 0; given && mipLevel < texture.mipLevelCount; mipLevel++) {
    const extent = size.map((side, axis) => (axis < 2 || is3D ? side >> mipLevel || 1 : side));
    const count = extent[0] * extent[1] * extent[2];
    const layout = { bytesPerRow: extent[0] * texelBytes, rowsPerImage: extent[1] };
    const texels = encodeTexels(format, words, count);
    work.device.queue.writeTexture({ texture, mipLevel }, texels, layout, extent);
    before ??= texels;
    words = words.subarray(16 * count);
  }
  if (sampled?.multisampled) texture = multisample(work, texture, sampled.sampleType);
  const isWritten = given && stored && stored.access !== 'read-only';
  const after = isWritten ? work.readTexture(texture, [0, 0, 0], size, texelBytes) : undefined;
  const resource = texture.createView({ dimension: viewDimension });
  return { resource, format, size, before, after };
}

function bindSampler(work, { sampler: layout }, key, trial) {
  const unused = { filter: 'nearest', wrap: 'repeat', compare: 'less' };
  const { filter, wrap, compare } = trial.samplers[key] ?? unused;
  if (layout.type === 'non-filtering' && filter === 'linear') {
    throw new Unsupported('a sampler that must not filter was given a linear filter');
  }
  const resource = work.device.createSampler({
    ...{ magFilter: filter, minFilter: filter, mipmapFilter: filter },
    ...{ addressModeU: wrap, addressModeV: wrap, addressModeW: wrap },
    ...(layout.type === 'comparison' && { compare }),
  });
  return { resource };
}

// Returns what was bound for each binding, in order.
export function bindResources(work, mapping, bindings, trial) {
  return bindings.map((entry) => {
    const key = originOf(mapping, entry);
    const bind = entry.buffer ? bindBuffer : entry.sampler ? bindSampler : bindTexture;
    return { group: entry.group, binding: entry.binding, key, ...bind(work, entry, key, trial) };
  });
}
