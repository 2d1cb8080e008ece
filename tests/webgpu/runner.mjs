// Runs WGSL in Dawn. Each line of standard input is a request in JSON, and gets one line in answer.
// The answers have a file descriptor of their own, since Dawn prints to the standard ones.
//
//     node runner.mjs FOLDER_IN_WHICH_WEBGPU_IS_INSTALLED DESCRIPTOR
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { compare, Difference } from './compare.mjs';
import { checked, makeLayout, openDevice, requireSupport, Unsupported, Work } from './device.mjs';
import { widenStorageFormats } from './formats.mjs';
import { bindResources } from './resources.mjs';
import { STAGES, targetsOf } from './stages.mjs';

const STAGE_OF_MODEL = { Vertex: 'vertex', Fragment: 'fragment', GLCompute: 'compute' };
const VERTEX_FORMATS = { f32: 'float32', i32: 'sint32', u32: 'uint32' };
const VERDICTS = new Map([
  [Difference, 'different'],
  [Unsupported, 'unchecked'],
]);
const KEPT_PIPELINES = 4;

const device = await openDevice(process.argv[2]);
// Dawn finds a pipeline again for as long as it is alive.
let recent = [];

function openTrial(trial, data) {
  const inputs = new Map(trial.inputs.map(([item, slot, value]) => [`${item}.${slot}`, value]));
  return {
    ...trial,
    bytes: ([start, size]) => data.subarray(start, start + size),
    input: (item, slot) => inputs.get(`${item}.${slot}`) ?? 0,
  };
}

function prepareEntry(code, { mapping, webgpu }, entry) {
  const stage = STAGES[entry.stage](device, code, entry);
  const bindings = entry.bindings.map((index) => webgpu.bindings[index]);
  const visible = bindings.map((b) => ({ ...b, visibility: stage.visibility ?? b.visibility }));
  const { layout, bindGroupLayouts } = makeLayout(device, [...visible, ...stage.bindings]);
  const pipelines = new Map();
  return (work, trial) => {
    const ids = webgpu.overrides.map(({ id }) => id).filter((id) => id in trial.constants);
    const constants = Object.fromEntries(ids.map((id) => [id, trial.constants[id]]));
    const key = JSON.stringify(constants);
    if (!pipelines.has(key)) pipelines.set(key, stage.pipeline(layout, constants));
    recent = [pipelines, ...recent.filter((kept) => kept !== pipelines)].slice(0, KEPT_PIPELINES);
    const bound = bindResources(work, mapping, bindings, trial);
    const bind = (own) =>
      bindGroupLayouts.map((groupLayout, number) => {
        const entries = [...bound, ...own].filter(({ group }) => group === number);
        return device.createBindGroup({ layout: groupLayout, entries });
      });
    const findOutput = stage.encode(work, pipelines.get(key), bind, trial);
    work.submit();
    return () => compare(trial, bound, findOutput);
  };
}

async function runEntry(code, reflection, { name, model, trials, reason }, data) {
  const entry = reflection.webgpu.entry_points.find(
    (found) => found.name === name && found.stage === STAGE_OF_MODEL[model],
  );
  const start = await checked(device, () => prepareEntry(code, reflection, entry));
  let compared = 0;
  for (const trial of trials) {
    const work = new Work(device);
    try {
      const judge = await checked(device, () => start(work, openTrial(trial, data)));
      await work.finish();
      compared += judge();
    } catch (error) {
      error.message += ` (${name}, seed ${trial.seed})`;
      if (!(error instanceof Unsupported)) throw error;
      reason = error.message;
    } finally {
      work.destroy();
    }
  }
  return { compared, reason };
}

// Repeats a prediction's trials. Every entry point must have one that compares something.
async function run({ code, reflection, entries, data }) {
  if (/override \w+: \w+;/.test(code)) throw new Unsupported('an override has no default');
  const isMissing = (name) => name.startsWith('texture-formats') && !device.features.has(name);
  if (reflection.webgpu.features.some(isMissing)) {
    code = widenStorageFormats(code, reflection.webgpu);
  }
  requireSupport(device, reflection.webgpu);
  const bytes = Buffer.from(new Uint8Array(readFileSync(data)).buffer);
  const outcomes = [];
  for (const entry of entries) outcomes.push(await runEntry(code, reflection, entry, bytes));
  const unchecked = outcomes.find(({ compared }) => !compared);
  if (unchecked) throw new Unsupported(unchecked.reason);
  return { compared: outcomes.reduce((sum, { compared }) => sum + compared, 0) };
}

// Makes a render pipeline from nothing but the reflection.
async function link({ codes, reflection: { webgpu } }) {
  requireSupport(device, webgpu);
  const [vertex, fragment] = ['vertex', 'fragment'].map((wanted) =>
    webgpu.entry_points.find(({ stage }) => stage === wanted),
  );
  const programOf = (entry) => ({
    module: device.createShaderModule({ code: codes[entry.module] }),
    entryPoint: entry.wgsl_name,
  });
  const attributes = vertex.inputs.map(({ location, type, components }) => ({
    shaderLocation: location,
    offset: 16 * location,
    format: VERTEX_FORMATS[type] + (components > 1 ? `x${components}` : ''),
  }));
  await checked(device, () =>
    device.createRenderPipeline({
      layout: makeLayout(device, webgpu.bindings).layout,
      vertex: { ...programOf(vertex), buffers: [{ arrayStride: 1024, attributes }] },
      fragment: fragment && { ...programOf(fragment), targets: targetsOf(fragment.outputs, 16) },
      depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
    }),
  );
  return {};
}

function send(answer) {
  writeFileSync(Number(process.argv[3]), `${JSON.stringify(answer)}\n`);
}

send({ subgroupSize: device.adapterInfo.subgroupMaxSize });
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  let answer;
  try {
    answer = { verdict: 'same', ...(await (request.codes ? link : run)(request)) };
  } catch (error) {
    const verdict = VERDICTS.get(error.constructor) ?? 'failed';
    answer = { verdict, text: error.constructor === TypeError ? error.stack : error.message };
  }
  send(answer);
}
process.exit(0);
