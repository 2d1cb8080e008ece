// Makes WebGPU's layouts, pipelines and buffers from burin's reflection, so that the scenes name
// resources and members as the GLSL does, and know no binding or offset.
/** @import { Member, PipelineTranslation, WebGpuBinding } from "burin" */
/** @typedef {Record<string, any>} Values Numbers, lists and structs, by member. */
/** @typedef {GPUBuffer | { view: GPUTextureView, sampler: GPUSampler }} Resource */

const SAMPLES = 4;
const DEPTH = "depth24plus";
const BACKGROUND = [0.03, 0.04, 0.06, 1];

/**
 * Stores a value of 32-bit numbers. A matrix is a flat list of columns of four.
 * @param {DataView} bytes
 * @param {Pick<Member, "type" | "array" | "members">} type
 * @param {number} at
 * @param {any} value
 */
function store(bytes, type, at, value) {
  if (type.array?.length) {
    const [{ stride = 0 }, ...array] = type.array;
    [...value].forEach((item, i) => store(bytes, { ...type, array }, at + i * stride, item));
  } else if (type.members) {
    for (const member of type.members) {
      store(bytes, member, at + (member.offset ?? 0), value[member.name]);
    }
  } else {
    const set = type.type === "f32" ? bytes.setFloat32 : bytes.setUint32;
    [value].flat().forEach((number, i) => set.call(bytes, at + 4 * i, number, true));
  }
}

/**
 * @param {GPUDevice} device
 * @param {Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>} data
 * @param {number} usage
 */
export function createBuffer(device, data, usage) {
  const buffer = device.createBuffer({
    size: data.byteLength,
    usage: usage | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** A translated pipeline. The examples keep all their resources in group 0. */
export class Program {
  /** @type {Map<string, { buffer: GPUBuffer, members: Member[] }>} */
  #uniforms = new Map();

  /**
   * @param {GPUDevice} device
   * @param {PipelineTranslation} translation
   */
  constructor(device, { codes, reflection }) {
    this.device = device;
    this.reflection = reflection;
    this.modules = codes.map((code) => device.createShaderModule({ code }));
    this.groupLayout = device.createBindGroupLayout({ entries: reflection.webgpu.bindings });
    this.layout = device.createPipelineLayout({ bindGroupLayouts: [this.groupLayout] });
  }

  /** @param {string} name */
  #stage(name) {
    const [entry] = this.reflection.webgpu.entry_points.filter(({ stage }) => stage === name);
    return {
      module: this.modules[entry.module],
      entryPoint: entry.wgsl_name,
      inputs: entry.inputs,
    };
  }

  /**
   * @param {WebGpuBinding} entry
   * @param {Record<string, Resource>} resources
   * @returns {GPUBindingResource}
   */
  #resolve(entry, resources) {
    const [{ name, members = [] }] = this.reflection.descriptors.filter(
      (d) => d.binding === entry.binding,
    );
    if (entry.buffer?.type === "uniform") {
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      const buffer = this.device.createBuffer({ size: entry.buffer.minBindingSize, usage });
      this.#uniforms.set(name, { buffer, members });
      return { buffer };
    }
    // Both halves of a combined image sampler map back to its one name.
    const [source] = this.reflection.mapping.filter(({ to }) => to.binding === entry.binding);
    const resource = resources[source.name];
    if (resource instanceof GPUBuffer) {
      return { buffer: resource };
    }
    return entry.sampler ? resource.sampler : resource.view;
  }

  /**
   * Takes the storage buffers and textures, and makes the uniform buffers.
   * @param {Record<string, Resource>} resources
   */
  bind(resources) {
    const entries = this.reflection.webgpu.bindings.map((entry) => ({
      binding: entry.binding,
      resource: this.#resolve(entry, resources),
    }));
    return this.device.createBindGroup({ layout: this.groupLayout, entries });
  }

  /**
   * Fills a block of uniforms or of push constants.
   * @param {string} name
   * @param {Values} values
   */
  set(name, values) {
    const block = this.#uniforms.get(name);
    if (!block) {
      throw new Error(`the shader has no block '${name}'`);
    }
    const bytes = new DataView(new ArrayBuffer(block.buffer.size));
    store(bytes, { type: "struct", members: block.members }, 0, values);
    this.device.queue.writeBuffer(block.buffer, 0, bytes);
  }

  computePipeline() {
    return this.device.createComputePipeline({
      layout: this.layout,
      compute: this.#stage("compute"),
    });
  }

  /**
   * Each input of the vertex stage reads a buffer of its own, whose slot is its place in `inputs`.
   * @param {GPUPrimitiveTopology} topology
   */
  renderPipeline(topology) {
    const vertex = this.#stage("vertex");
    const formats = { f32: "float32", i32: "sint32", u32: "uint32" };
    const buffers = vertex.inputs.map(({ location, type, components }) => {
      const format = /** @type {GPUVertexFormat} */ (
        formats[type] + (components > 1 ? `x${components}` : "")
      );
      return {
        arrayStride: 4 * components,
        attributes: [{ shaderLocation: location, offset: 0, format }],
      };
    });
    const pipeline = this.device.createRenderPipeline({
      layout: this.layout,
      vertex: { ...vertex, buffers },
      fragment: {
        ...this.#stage("fragment"),
        targets: [{ format: navigator.gpu.getPreferredCanvasFormat() }],
      },
      primitive: { topology },
      depthStencil: { format: DEPTH, depthWriteEnabled: true, depthCompare: "less" },
      multisample: { count: SAMPLES },
    });
    return { pipeline, inputs: vertex.inputs };
  }
}

/** A canvas, with its multisampled colour and its depth. */
export class Screen {
  /**
   * @param {GPUDevice} device
   * @param {HTMLCanvasElement} canvas
   */
  constructor(device, canvas) {
    const size = [400, 250].map((side) => Math.round(side * Math.min(devicePixelRatio, 2)));
    const format = navigator.gpu.getPreferredCanvasFormat();
    const attachment = { size, sampleCount: SAMPLES, usage: GPUTextureUsage.RENDER_ATTACHMENT };
    [canvas.width, canvas.height] = size;
    this.device = device;
    this.aspect = size[0] / size[1];
    this.colour = device.createTexture({ ...attachment, format }).createView();
    this.depth = device.createTexture({ ...attachment, format: DEPTH }).createView();
    this.context = /** @type {GPUCanvasContext} */ (canvas.getContext("webgpu"));
    this.context.configure({ device, format });
  }

  /** @param {(pass: GPURenderPassEncoder) => void} record */
  draw(record) {
    const encoder = this.device.createCommandEncoder();
    const resolveTarget = this.context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        {
          view: this.colour,
          resolveTarget,
          clearValue: BACKGROUND,
          loadOp: "clear",
          storeOp: "discard",
        },
      ],
      depthStencilAttachment: {
        view: this.depth,
        depthClearValue: 1,
        depthLoadOp: "clear",
        depthStoreOp: "discard",
      },
    });
    record(pass);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }
}
