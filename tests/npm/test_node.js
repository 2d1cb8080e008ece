// The installed package in Node. The native command says what each call must give.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { BURIN, ROOT, compile, folder, read, run, write } from "./installed.js";

write("entry.mjs", 'export * from "burin";');
const { BurinError, loadBurin } = await import(pathToFileURL(join(folder, "entry.mjs")));
const burin = await loadBurin();

const WASM = "node_modules/burin/burin.wasm";
const [LIGHTS, MESH, PARTICLES] = ["lights.frag", "mesh.vert", "particles.comp"].map(
  (name) => `shaders/${name}.spv`,
);
const MAP = {
  burin_bindings: 1,
  moves: [
    { name: "albedo_map", part: "sampler", to: { set: 1 } },
    { from: { set: 0, binding: 1 }, part: "texture", to: { set: 1, binding: 3 } },
    { from: { set: 0 }, to: { set: 2, offset: 16 } },
  ],
  push_constants: { set: 3, binding: 5 },
};
const TARGET = {
  burin_target: 1,
  base: "vulkan",
  vector_size: 1,
  integer_division: false,
  unchecked: ["buffers", "arrays"],
};
for (const source of [join(ROOT, "tests/modules/binary"), join(folder, "shaders")]) {
  cpSync(source, join(folder, "modules"), { recursive: true });
}
write("map.json", JSON.stringify(MAP));
write("target.json", JSON.stringify(TARGET));
compile(
  "spare.frag",
  `layout(binding = 0) uniform sampler2D spare;
  layout(location = 0) in float x; layout(location = 0) out float y; void main() { y = x + 0.0; }`,
);

const bytes = (words) => Buffer.from(words.buffer, words.byteOffset, words.byteLength);
const optimised = (file, ...flags) => run(BURIN, ["opt", ...flags, file, "-o", "-"]);

function translated(file, ...flags) {
  const code = run(BURIN, [
    "translate",
    "--to=wgsl",
    ...flags,
    file,
    "-o",
    "-",
    "--reflect",
    "r.json",
  ]);
  return { code: code.toString(), reflection: JSON.parse(read("r.json")) };
}

function failure(code, message) {
  return (error) => {
    assert.ok(error instanceof BurinError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  };
}

test("the package is small, stands alone and has the library's version", () => {
  const size = gzipSync(read(WASM), { level: 9 }).length;
  assert.ok(size < 400_000, `burin.wasm is ${size} bytes gzipped`);
  const manifest = JSON.parse(read("node_modules/burin/package.json"));
  assert.equal(manifest.dependencies, undefined);
  assert.equal(burin.version, manifest.version);
  assert.ok(run(BURIN, ["--version"]).includes(burin.version));
});

test("the examples and the feature modules give what the command gives", () => {
  run(BURIN, ["opt", "modules", "-o", "optimised"]);
  const flags = ["translate", "--to=wgsl", "modules", "-o", "wgsl", "--reflect", "json"];
  assert.throws(() => run(BURIN, flags), { status: 1 }, "WebGPU cannot take them all");
  const written = new Set(readdirSync(join(folder, "wgsl")));
  assert.ok(written.size > 10);

  for (const name of readdirSync(join(folder, "modules"))) {
    const [spirv, stem] = [read(`modules/${name}`), name.replace(/\.spv$/, "")];
    assert.deepEqual(bytes(burin.optimize(spirv).spirv), read(`optimised/${name}`), name);
    if (written.has(`${stem}.wgsl`)) {
      const wanted = {
        code: `${read(`wgsl/${stem}.wgsl`)}`,
        reflection: JSON.parse(read(`json/${stem}.json`)),
      };
      assert.deepEqual(burin.translate(spirv), wanted, name);
    } else {
      assert.throws(() => burin.translate(spirv), failure("unsupported", /./), name);
    }
  }
});

test("its types suit a program that uses WebGPU, and have every key of reflection", () => {
  const lines = [`${read(join(ROOT, "tests/npm/consumer.mts"))}`];
  for (const name of readdirSync(join(folder, "modules"))) {
    lines.push(`(${JSON.stringify(burin.reflect(read(`modules/${name}`)))}) satisfies Reflection;`);
  }
  for (const file of [LIGHTS, MESH, PARTICLES]) {
    const json = JSON.stringify(burin.translate(read(file)).reflection);
    lines.push(`(${json}) satisfies import("burin").TranslatedReflection;`);
  }
  write("consumer.mts", lines.join("\n"));
  const flags = "--strict --noEmit --skipLibCheck --module nodenext --lib es2022,dom".split(" ");
  const webgpu = join(ROOT, "node_modules/@webgpu/types/dist/index.d.ts");
  run(join(ROOT, "node_modules/.bin/tsc"), [...flags, webgpu, "consumer.mts"], {
    stdio: "inherit",
  });
});

test("reflection is the command's", () => {
  for (const file of [LIGHTS, PARTICLES]) {
    assert.deepEqual(
      burin.reflect(read(file)),
      JSON.parse(run(BURIN, ["reflect", "--json", file])),
    );
  }
  const { mapping } = burin.optimize(read(LIGHTS), { bindings: MAP }).reflection;
  assert.deepEqual(mapping.map(({ to }) => `${to.set}.${to.binding}`).sort(), [
    "1.3",
    "1.4",
    "2.16",
  ]);
});

test("each option does what its flag does", () => {
  const cases = [
    ["spare.frag.spv", { small: true }, "-Os"],
    ["spare.frag.spv", { trim: true }, "--trim"],
    ["spare.frag.spv", { exactFloats: true }, "--float=exact"],
    [LIGHTS, { stripDebug: true }, "--strip-debug"],
    [PARTICLES, { freeze: true }, "--freeze"],
    [PARTICLES, { constants: { substeps: 2 } }, "--set", "substeps=2"],
    [PARTICLES, { constants: { 0: 3n } }, "--set", "0=3"],
    [MESH, { flipY: true }, "--flip-y"],
    [MESH, { depthRange: "zero-to-one" }, "--depth-range=zero-to-one"],
    [MESH, { depthRange: "minus-one-to-one" }, "--depth-range=minus-one-to-one"],
    [MESH, { bindings: MAP }, "--bindings", "map.json"],
    [LIGHTS, { bindings: MAP }, "--bindings", "map.json"],
    [LIGHTS, { bindings: { split_samplers: true } }, "--split-samplers"],
    [LIGHTS, { target: TARGET }, "--target", "target.json"],
  ];
  for (const [file, options, ...flags] of cases) {
    const found = bytes(burin.optimize(read(file), options).spirv);
    assert.deepEqual(found, optimised(file, ...flags), flags.join(" "));
    assert.notDeepEqual(found, bytes(burin.optimize(read(file)).spirv), flags.join(" "));
  }
  assert.deepEqual(
    burin.translate(read(PARTICLES), {
      small: true,
      stripDebug: true,
      constants: { 0: 2 },
      bindings: MAP,
    }),
    translated(PARTICLES, "-Os", "--strip-debug", "--set", "0=2", "--bindings", "map.json"),
  );
});

test("a pipeline's stages are translated together", () => {
  run(BURIN, ["translate", "--to=wgsl", LIGHTS, MESH, "-o", "pair", "--reflect", "pair.json"]);
  assert.deepEqual(
    burin.translatePipeline([read(LIGHTS), { spirv: read(MESH), entryPoint: "main" }]),
    {
      codes: [`${read("pair/lights.frag.wgsl")}`, `${read("pair/mesh.vert.wgsl")}`],
      reflection: JSON.parse(read("pair.json")),
    },
  );
  const stage = { spirv: read(MESH), name: "mesh", entryPoint: "other" };
  assert.throws(
    () => burin.translatePipeline([stage]),
    failure("invalid-argument", /^mesh: .*'other'/),
  );
  assert.throws(
    () => burin.translatePipeline([read(MESH), new Uint32Array(9)]),
    failure("invalid-module", /^stages\[1\]: /),
  );
  assert.throws(
    () => burin.translatePipeline(Array(20).fill(read(MESH))),
    failure("invalid-argument", /./),
  );
});

test("features say what the device has", () => {
  const halves = compile(
    "halves.frag",
    `#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(location = 0) in float x; layout(location = 0) out float y;
    void main() { y = float(float16_t(x) * float16_t(x)); }`,
  );
  const sum = compile(
    "sum.comp",
    `#extension GL_KHR_shader_subgroup_arithmetic : require
    layout(binding = 0) buffer B { uint x; }; void main() { x = subgroupAdd(x); }`,
  );
  const needs = (spirv, features) =>
    burin.translate(spirv, { features }).reflection.webgpu.features;
  assert.deepEqual(needs(halves), ["shader-f16"]);
  assert.deepEqual(needs(halves, new Set(["shader-f16", "timestamp-query"])), ["shader-f16"]);
  assert.deepEqual(needs(halves, []), []);
  assert.deepEqual(needs(sum, ["subgroups"]), ["subgroups"]);
  assert.throws(() => needs(sum, ["shader-f16"]), failure("unsupported", /subgroups/));
});

test("a module may be any kind of buffer, and results outlive later calls", () => {
  const given = new Uint8Array(read(LIGHTS));
  const padded = new Uint8Array(given.length + 3);
  padded.set(given, 1);
  const kinds = [
    given.buffer,
    new Uint32Array(given.buffer),
    padded.subarray(1, -2),
    Buffer.from(given).swap32(),
  ];
  const results = kinds.map((spirv) => burin.optimize(spirv).spirv);
  // This makes the memory grow.
  assert.throws(() => burin.optimize(new Uint8Array(1 << 26)), BurinError);
  results.forEach((words) => assert.deepEqual(bytes(words), optimised(LIGHTS)));
});

test("failures have burin's message, and leave it usable", () => {
  const spirv = read(LIGHTS);
  const twice = { moves: [MAP.moves[0], MAP.moves[0]] };
  const cases = [
    [new Uint8Array(), {}, "invalid-module", /./],
    [spirv.subarray(0, 400), {}, "invalid-module", /./],
    [spirv.subarray(0, 401), {}, "invalid-module", /401 bytes/],
    [spirv, { constants: { missing: 1 } }, "invalid-argument", /'missing'/],
    [read(PARTICLES), { constants: { substeps: 1.5 } }, "invalid-argument", /1\.5/],
    [
      spirv,
      { bindings: { moves: [{ name: "scene", to: { set: 0, binding: 1 } }] } },
      "invalid-argument",
      /both/,
    ],
    [spirv, { bindings: twice }, "invalid-argument", /moves\[1\].*already/],
    [spirv, { target: "none" }, "invalid-argument", /'none'/],
    [spirv, { target: { vector_size: 9 } }, "invalid-argument", /'vector_size'/],
    [spirv, { target: "scalar" }, "unsupported", /machine level/],
  ];
  for (const [input, options, code, message] of cases) {
    assert.throws(() => burin.optimize(input, options), failure(code, message));
  }
  assert.deepEqual(burin.translate(spirv), translated(LIGHTS));
});

test("arguments of the wrong shape are type errors", () => {
  const move = (one) => ({ bindings: { moves: [one] } });
  const cases = [
    [null, /options must be/],
    [{ flip_y: true }, /'flip_y'.*flipY/],
    [{ small: "false" }, /small must be/],
    [{ depthRange: "01" }, /zero-to-one/],
    [{ constants: new Map() }, /constants must be/],
    [{ constants: { a: null } }, /constants\.a/],
    [{ constants: { "a\0b": 1 } }, /NUL/],
    [{ features: "subgroups" }, /features must be/],
    [{ bindings: { splitSamplers: true } }, /split_samplers/],
    [move({ to: { set: 0 } }), /'name' or 'from'/],
    [move({ name: "scene", to: { binding: 0 } }), /to\.set/],
    [move({ name: "scene", to: { set: 0, binding: -1 } }), /to\.binding/],
    [move({ from: { set: 0 }, to: { set: 1, binding: 0 } }), /'binding'.*offset/],
  ];
  for (const [options, message] of cases) {
    assert.throws(() => burin.translate(read(LIGHTS), options), { name: "TypeError", message });
  }
  assert.throws(() => burin.reflect(LIGHTS), { name: "TypeError", message: /typed array/ });
  assert.throws(() => burin.translatePipeline(read(LIGHTS)), {
    name: "TypeError",
    message: /array/,
  });
});

test("burin.wasm may be given as a path, bytes or a module", async () => {
  for (const source of [join(folder, WASM), read(WASM), await WebAssembly.compile(read(WASM))]) {
    assert.equal((await loadBurin(source)).version, burin.version);
  }
});

test("calls leak no memory, and one that is cut short gets a new instance", async (t) => {
  const made = t.mock.method(WebAssembly, "Instance");
  const own = await loadBurin();
  const { memory } = made.mock.calls[0].result.exports;
  const stages = [read(MESH), read(LIGHTS)];
  const sizes = Array.from({ length: 40 }, () => {
    own.translatePipeline(stages, { bindings: MAP });
    assert.throws(() => own.optimize(stages[1], { constants: { missing: 1 } }), BurinError);
    return memory.buffer.byteLength;
  });
  assert.equal(sizes.at(-1), sizes[3]);
  assert.equal(made.mock.callCount(), 1);

  new Uint8Array(memory.buffer).fill(0xff);
  assert.throws(() => own.reflect(stages[0]), failure("internal", /burin stopped/));
  assert.deepEqual(own.reflect(stages[0]), burin.reflect(stages[0]));
});
