// Runs one entry point of each stage. A stage has the runner's own `bindings`, makes a `pipeline`,
// and `encode`s a trial. That returns a function that finds an output by its item and slot.
import { Unsupported } from './device.mjs';
import { DISCARDED_SLOT, pack, readSignature, unpack } from './signature.mjs';

const [VERTEX, COMPUTE] = [1, 4];
const OWN = { group: 0, binding: 999 };
const OWN_VARIABLE = `@group(${OWN.group}) @binding(${OWN.binding}) var`;

function dispatch(work, pipeline, bindGroups, groups) {
  const pass = work.encoder.beginComputePass();
  pass.setPipeline(pipeline);
  bindGroups.forEach((group, number) => pass.setBindGroup(number, group));
  pass.dispatchWorkgroups(...groups);
  pass.end();
}

function compute(device, code, entry) {
  const module = device.createShaderModule({ code });
  const entryPoint = entry.wgsl_name;
  return {
    visibility: COMPUTE,
    bindings: [],
    pipeline: (layout, constants) =>
      device.createComputePipeline({ layout, compute: { module, entryPoint, constants } }),
    encode(work, pipeline, bind, trial) {
      dispatch(work, pipeline, bind([]), trial.groups);
      return () => undefined;
    },
  };
}

// A vertex stage cannot write memory, and the rasteriser would clip most invented positions. So a
// compute shader calls it, and stores what it returns.
function vertex(device, code, entry) {
  const { inputs, outputs, asFunction } = readSignature(code, 'vertex', entry.wgsl_name);
  const scalars = outputs.flatMap(({ name, slot, components, scalar, type }) =>
    Array.from({ length: components }, (_, k) => {
      const part = type === scalar ? `result.${name}` : `result.${name}[${k}]`;
      return { slot: slot + k, word: `bitcast<u32>(${scalar === 'f16' ? `f32(${part})` : part})` };
    }),
  );
  const first = 4 * inputs.length;
  const stride = first + scalars.length;
  const given = inputs.map((input, i) => unpack(input, 'runner_words', `at + ${4 * i}`));
  const module = device.createShaderModule({
    code: `${asFunction}
      ${OWN_VARIABLE}<storage, read_write> runner_words: array<u32>;
      @compute @workgroup_size(1) fn runner_main(@builtin(workgroup_id) id: vec3u) {
        let at = id.x * ${stride};
        let result = ${entry.wgsl_name}(${given.join(', ')});
        ${scalars.map(({ word }, i) => `runner_words[at + ${first + i}] = ${word};`).join('\n')}
      }`,
  });
  return {
    visibility: COMPUTE,
    bindings: [{ ...OWN, visibility: COMPUTE, buffer: { type: 'storage' } }],
    pipeline: (layout, constants) =>
      device.createComputePipeline({
        layout,
        compute: { module, entryPoint: 'runner_main', constants },
      }),
    encode(work, pipeline, bind, trial) {
      const bytes = Buffer.alloc(4 * stride * trial.vertices);
      for (let number = 0; number < trial.vertices; number++) {
        inputs.forEach((input, i) => {
          const word = number * stride + 4 * i;
          if (input.builtIn === 'vertex_index') bytes.writeUInt32LE(number, 4 * word);
          else pack(bytes, word, input, trial, input.builtIn ? 0 : number);
        });
      }
      const buffer = work.buffer(bytes, GPUBufferUsage.STORAGE);
      dispatch(work, pipeline, bind([{ ...OWN, resource: { buffer } }]), [trial.vertices]);
      const after = work.readBuffer(buffer);
      return (item, slot) => {
        const index = scalars.findIndex((scalar) => scalar.slot === slot);
        const at = 4 * (item * stride + first + index);
        return index < 0 ? undefined : after.bytes.subarray(at, at + 4);
      };
    },
  };
}

// The interpreter gives each triangle a tile of pixels, somewhere on a small screen. The viewport
// is larger, so that nothing is clipped. Each triangle is drawn to a layer of its own.
const TILE = [4, 2, 1];
const SCREEN = 66;
const VIEWPORT = [-32, -32, 128, 128];
const UNTOUCHED_DEPTH = Math.fround(0.987654);
const CHANNELS = ['r', 'rg', 'rg', 'rgba'];
const KINDS = { f: 'float', i: 'sint', u: 'uint' };

export function targetsOf(outputs, bits) {
  const targets = [];
  for (const { location, components, type } of outputs) {
    targets[location] = { format: `${CHANNELS[components - 1]}${bits}${KINDS[type[0]]}` };
  }
  return Array.from(targets, (target) => target ?? null);
}

// Earlier triangles are drawn with no area, so that each has its primitive index.
function feeder(code, varyings, stride) {
  const members = varyings.map(
    ({ location, interpolation, type }, i) =>
      `@location(${location}) ${interpolation} v${i}: ${type},`,
  );
  const position = { type: 'vec4f', scalar: 'f32', components: 4 };
  const values = [position, ...varyings].map((input, i) => unpack(input, 'words', `at + ${4 * i}`));
  return `${code.includes('enable f16') ? 'enable f16;' : ''}
    ${OWN_VARIABLE}<storage> words: array<u32>;
    struct Corner { @builtin(position) position: vec4f, ${members.join(' ')} }
    @vertex fn main(@builtin(vertex_index) i: u32, @builtin(instance_index) n: u32) -> Corner {
      let at = select(0, i, i / 3 == n) * ${stride};
      return Corner(${values.join(', ')});
    }`;
}

function packCorners(trial, varyings, stride) {
  const bytes = Buffer.alloc(4 * stride * 3 * trial.triangles.length);
  trial.triangles.forEach(({ corners, facesFront }, number) => {
    (facesFront ? [0, 2, 1] : [0, 1, 2]).forEach((corner, turn) => {
      const word = stride * (3 * number + turn);
      const [x, y, z, inverseW] = corners[corner];
      const across = (2 * (x - VIEWPORT[0])) / VIEWPORT[2] - 1;
      const up = 1 - (2 * (y - VIEWPORT[1])) / VIEWPORT[3];
      const clip = [across, up, z, 1].map((value) => value / inverseW);
      clip.forEach((value, k) => bytes.writeFloatLE(value, 4 * (word + k)));
      varyings.forEach((input, i) => {
        pack(bytes, word + 4 * (i + 1), input, trial, 3 * number + corner);
      });
    });
  });
  return bytes;
}

function fragment(device, original, entry) {
  const code = original.replace(/\b(dpdx|dpdy|fwidth)(Coarse)?\(/g, '$1Fine(');
  const { inputs, outputs } = readSignature(code, 'fragment', entry.wgsl_name);
  const varyings = inputs.filter(({ builtIn }) => !builtIn);
  if (varyings.some(({ interpolation }) => interpolation.includes('centroid'))) {
    throw new Unsupported('it interpolates at the centroid');
  }
  const stride = 4 * (1 + varyings.length);
  const vertexModule = device.createShaderModule({ code: feeder(code, varyings, stride) });
  const module = device.createShaderModule({ code });
  const targets = targetsOf(entry.outputs, 32);
  const depthFormat = 'depth32float';
  const attach = (work, format, layers) =>
    work.texture({
      format,
      size: [SCREEN, SCREEN, layers],
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
    });
  return {
    bindings: [{ ...OWN, visibility: VERTEX, buffer: { type: 'read-only-storage' } }],
    pipeline: (layout, constants) =>
      device.createRenderPipeline({
        layout,
        vertex: { module: vertexModule },
        fragment: { module, entryPoint: entry.wgsl_name, targets, constants },
        depthStencil: { format: depthFormat, depthWriteEnabled: true, depthCompare: 'always' },
      }),
    encode(work, pipeline, bind, trial) {
      const buffer = work.buffer(packCorners(trial, varyings, stride), GPUBufferUsage.STORAGE);
      const bindGroups = bind([{ ...OWN, resource: { buffer } }]);
      const layers = trial.triangles.length;
      const colours = targets.map((target) => target && attach(work, target.format, layers));
      const depth = attach(work, depthFormat, layers);
      const tiles = trial.triangles.map(({ origin }, layer) => {
        const view = (texture) =>
          texture.createView({ dimension: '2d', baseArrayLayer: layer, arrayLayerCount: 1 });
        const pass = work.encoder.beginRenderPass({
          colorAttachments: colours.map(
            (texture) => texture && { view: view(texture), loadOp: 'clear', storeOp: 'store' },
          ),
          depthStencilAttachment: {
            view: view(depth),
            depthClearValue: UNTOUCHED_DEPTH,
            depthLoadOp: 'clear',
            depthStoreOp: 'store',
          },
        });
        pass.setPipeline(pipeline);
        bindGroups.forEach((group, number) => pass.setBindGroup(number, group));
        pass.setViewport(...VIEWPORT, 0, 1);
        pass.setScissorRect(...origin, TILE[0], TILE[1]);
        pass.draw(3 * (layer + 1), 1, 0, layer);
        pass.end();
        return colours.map((texture) => {
          const texelBytes = texture && 4 * texture.format.indexOf('32');
          return texture && work.readTexture(texture, [...origin, layer], TILE, texelBytes);
        });
      });
      const depths = work.readTexture(depth, [0, 0, 0], [SCREEN, SCREEN, layers], 4);
      return (item, slot) => {
        const [x, y, layer] = [item % 4, (item >> 2) % 2, item >> 3];
        const [left, top] = trial.triangles[layer].origin;
        const z = depths.bytes.subarray(depths.at(left + x, top + y, layer));
        if (slot === DISCARDED_SLOT) {
          return Buffer.from([z.readFloatLE() === UNTOUCHED_DEPTH ? 1 : 0, 0, 0, 0]);
        }
        const output = outputs.find((o) => slot >= o.slot && slot < o.slot + o.components);
        if (output?.builtIn === 'frag_depth') return z;
        if (output?.builtIn) throw new Unsupported(`it writes ${output.builtIn}`);
        if (output?.components === 3) throw new Error('no format has three channels');
        const tile = output && tiles[layer][output.location];
        return tile?.bytes.subarray(tile.at(x, y, 0) + 4 * (slot % 4));
      };
    },
  };
}

export const STAGES = { compute, vertex, fragment };
