// The scenes that draw the example shaders. Each names its pipelines' stages, and its `start`
// takes their programs and returns the function that draws a frame.
/** @import { Program, Screen } from "./gpu.js" */
/** @import { Vertex } from "./geometry.js" */
import { camera, product, rotation, surface, translation } from "./geometry.js";
import { createBuffer } from "./gpu.js";

const { cos, sin } = Math;
const TURN = 2 * Math.PI;

/**
 * Returns the function that records the drawing of a mesh.
 * @param {Program} program
 * @param {GPUBindGroup} group
 * @param {Vertex[]} vertices
 */
function mesh(program, group, vertices) {
  const { pipeline, inputs } = program.renderPipeline("triangle-list");
  const buffers = inputs.map(({ name, type }) => {
    const numbers = vertices.flatMap((vertex) => vertex[name]);
    const data = type === "f32" ? new Float32Array(numbers) : new Uint32Array(numbers);
    return createBuffer(program.device, data, GPUBufferUsage.VERTEX);
  });
  return (/** @type {GPURenderPassEncoder} */ pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    buffers.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer));
    pass.draw(vertices.length);
  };
}

/**
 * A light square and a dark one, twice over.
 * @param {GPUDevice} device
 */
function chequer(device) {
  const [light, dark, size] = [0xffffffff, 0xff606060, [2, 2]];
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size, format: "rgba8unorm", usage });
  const texels = new Uint32Array([light, dark, dark, light]);
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 8 }, size);
  const sampler = device.createSampler({ addressModeU: "repeat", addressModeV: "repeat" });
  return { view: texture.createView(), sampler };
}

/**
 * @param {Screen} screen
 * @param {Program[]} programs
 */
function startLights(screen, [program]) {
  const torus = surface(64, 28, (u, v) => {
    const normal = [cos(TURN * u) * cos(TURN * v), sin(TURN * u) * cos(TURN * v), sin(TURN * v)];
    const centre = [cos(TURN * u), sin(TURN * u), 0];
    return { normal, position: centre.map((x, i) => x + 0.42 * normal[i]), texel: [12 * u, 5 * v] };
  });
  const record = mesh(program, program.bind({ albedo_map: chequer(screen.device) }), torus);
  const eye = [0, 0, 4.2];
  const lights = [
    { position: [-3, 1.5, 2], colour: [1, 0.35, 0.08], radius: 9, power: 7 },
    { position: [3, 0.5, 2], colour: [0.08, 0.4, 1], radius: 9, power: 7 },
  ];
  program.set("scene", { eye, light_count: lights.length, lights });

  return (/** @type {number} */ seconds) => {
    const model = product(
      rotation("x", 0.3 * sin(0.6 * seconds) - 0.8),
      rotation("z", 0.3 * seconds),
    );
    program.set("Placement", { view_projection: camera(screen.aspect, eye), model });
    screen.draw(record);
  };
}

/**
 * @param {Screen} screen
 * @param {Program[]} programs
 */
function startSkinning(screen, [program]) {
  const [boneCount, length] = [12, 4.4];
  const eel = surface(64, 24, (u, v) => {
    const [along, around] = [-cos(Math.PI * u), sin(Math.PI * u)];
    const normal = [0.2 * along, around * cos(TURN * v), around * sin(TURN * v)];
    const place = ((along + 1) / 2) * (boneCount - 1);
    const joint = Math.min(Math.floor(place), boneCount - 2);
    return {
      position: [(along * length) / 2, 0.38 * normal[1], 0.38 * normal[2]],
      normal,
      joints: [joint, joint + 1, 0, 0],
      weights: [joint + 1 - place, place - joint, 0, 0],
    };
  });
  const Skeleton = createBuffer(
    screen.device,
    new Float32Array(16 * boneCount),
    GPUBufferUsage.STORAGE,
  );
  const record = mesh(program, program.bind({ Skeleton }), eel);
  program.set("Camera", { view_projection: camera(screen.aspect, [0, 0, 4.6]) });

  return (/** @type {number} */ seconds) => {
    const bones = Array.from({ length: boneCount }).flatMap((_, i) => {
      const x = (i / (boneCount - 1) - 0.5) * length;
      const phase = 1.5 * x - 2 * seconds;
      const bend = rotation("z", Math.atan(0.75 * cos(phase)));
      return product(translation(x, 0.5 * sin(phase), 0), bend, translation(-x, 0, 0));
    });
    screen.device.queue.writeBuffer(Skeleton, 0, new Float32Array(bones));
    screen.draw(record);
  };
}

/**
 * New particles at the fountain's mouth, as the words of their structs.
 * @param {number} first
 * @param {number} count
 */
function spray(first, count) {
  const floats = new Float32Array(8 * count);
  const words = new Uint32Array(floats.buffer);
  for (let i = 0; i < count; i++) {
    // Multiples of irrational numbers spread evenly.
    const [angle, spread, lift] = [0.6180339, 0.7548777, 0.5698403].map(
      (x) => ((first + i) * x) % 1,
    );
    const velocity = [
      1.8 * spread * cos(TURN * angle),
      5 + 2.4 * lift,
      1.8 * spread * sin(TURN * angle),
    ];
    floats.set(velocity, 8 * i + 4);
    words[8 * i + 3] = Number(i % 3 === 0);
  }
  return floats;
}

/**
 * @param {Screen} screen
 * @param {Program[]} programs
 */
function startParticles(screen, [mover, painter]) {
  const { device } = screen;
  const [stepsPerSecond, lifetime, perStep] = [60, 128, 12];
  const count = lifetime * perStep;
  const Particles = createBuffer(device, new Float32Array(8 * count), GPUBufferUsage.STORAGE);
  const [compute, { pipeline }] = [mover.computePipeline(), painter.renderPipeline("line-list")];
  const [moved, painted] = [mover.bind({ Particles }), painter.bind({ Particles })];
  const [width] = mover.reflection.webgpu.entry_points[0].workgroup_size ?? [1];
  mover.set("Frame", { wind: [2.5, -3.5, 0], seconds: 1 / stepsPerSecond });
  painter.set("Camera", { view_projection: camera(screen.aspect, [0.3, 1.5, 6]) });

  /** @param {number} index */
  function step(index) {
    const fresh = spray(index * perStep, perStep);
    device.queue.writeBuffer(Particles, (index % lifetime) * fresh.byteLength, fresh);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(compute);
    pass.setBindGroup(0, moved);
    pass.dispatchWorkgroups(Math.ceil(count / width));
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  let done = 0;
  return (/** @type {number} */ seconds) => {
    // The fountain starts full, and no pause needs more than a lifetime of steps to make up.
    const due = lifetime + Math.floor(seconds * stepsPerSecond);
    for (done = Math.max(done, due - lifetime); done < due; done++) {
      step(done);
    }
    screen.draw((pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, painted);
      pass.draw(2, count);
    });
  };
}

export const scenes = [
  {
    title: "Lights",
    summary: "A combined sampler and an array of structs",
    pipelines: [["mesh.vert", "lights.frag"]],
    start: startLights,
  },
  {
    title: "Skinning",
    summary: "Push constants and a buffer of matrices",
    pipelines: [["skinning.vert", "tint.frag"]],
    start: startSkinning,
  },
  {
    title: "Particles",
    summary: "A compute shader with a specialisation constant",
    pipelines: [["particles.comp"], ["spark.vert", "tint.frag"]],
    start: startParticles,
  },
];
