// The installed package, the example page and the pages of docs/webgpu.md, in Chromium.
// SCREENSHOT=FILE keeps a picture of the example page.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pixelsOf, startBrowser } from "./browser.js";
import { BURIN, ROOT, compile, folder, read, run, write } from "./installed.js";

const { page, stop } = await startBrowser(folder);
after(stop);

const SIDE = 50;
const INTRUDER = "<img src=x onerror=intruded=1><b class=intruder>";
const text = (selector) => page.locator(selector).textContent();
const verdict = (hasText) => page.locator("#verdict", { hasText }).waitFor();
const translated = (file, ...flags) =>
  `${run(BURIN, ["translate", "--to=wgsl", ...flags, file, "-o", "-"])}`;

async function openPage() {
  await page.goto("/index.html");
  await page.locator("body[aria-busy=false]").waitFor();
}

async function choose(files) {
  await page.locator("#verdict").evaluate((shown) => shown.replaceChildren());
  const chosen = Object.entries(files).map(([name, buffer]) => ({
    name,
    buffer,
    mimeType: "application/octet-stream",
  }));
  await page.setInputFiles("#files", chosen);
  await verdict(/./);
}

/** The strongest channel of a pixel, or "dark". */
function hue(pixel) {
  const strongest = Math.max(...pixel);
  return strongest < 60 ? "dark" : ["red", "green", "blue"][pixel.indexOf(strongest)];
}

/** The hues of a canvas: at a point, and their share of all of it. */
async function look(canvas) {
  const hues = (await pixelsOf(canvas, SIDE)).map(hue);
  return {
    at: (x, y) => hues[Math.floor(y * SIDE) * SIDE + Math.floor(x * SIDE)],
    share: (wanted) => hues.filter((found) => found === wanted).length / hues.length,
  };
}

test("the page draws the example shaders", async () => {
  await openPage();
  assert.equal(await text("#error"), "");
  await verdict(/accepts|rejects/);
  if (process.env.SCREENSHOT) {
    await page.screenshot({ path: process.env.SCREENSHOT, fullPage: true });
  }
  const canvases = page.locator("canvas");

  // A ring, lit red from the left and blue from the right.
  const lights = await look(canvases.nth(0));
  assert.deepEqual(
    [0.1, 0.28, 0.5, 0.72].map((x) => lights.at(x, 0.47)),
    ["dark", "red", "dark", "blue"],
  );

  // The bones bend a straight body down on the left and up on the right.
  const skin = await look(canvases.nth(1));
  assert.deepEqual(
    [skin.at(0.3, 0.45), skin.at(0.7, 0.55), skin.at(0.5, 0.5)],
    ["dark", "dark", "blue"],
  );
  assert.deepEqual([skin.at(0.3, 0.65), skin.at(0.7, 0.35)], ["blue", "blue"]);

  // Particles start at one point, so only the compute shader can have spread both kinds.
  const particles = await look(canvases.nth(2));
  assert.ok(
    particles.share("red") > 0.01 &&
      particles.share("blue") > 0.01 &&
      particles.share("dark") > 0.6,
  );
  assert.equal(await text("#notice"), "");
});

test("it shows an example's WGSL and reflection", async () => {
  await page.getByRole("button", { name: "Particles" }).click();
  await verdict(/accepts/);
  assert.equal(await text("#code"), translated("shaders/particles.comp.spv"));
  assert.match(await text("#tables"), /compute 64×1×1.*uniform, 16 bytes.*substeps/);
  assert.equal(JSON.parse(await text("#json")).constants[0].name, "substeps");

  await page.getByLabel("Freeze").check();
  assert.equal(await text("#code"), translated("shaders/particles.comp.spv", "--freeze"));
  await page.getByLabel("Freeze").uncheck();
});

test("it takes files, and shows their errors", async () => {
  const geometry = compile(
    "a.geom",
    "layout(points) in; layout(points, max_vertices = 1) out; void main() {}",
  );
  for (const [spirv, message] of [
    [geometry, /^a\.spv: .*only vertex, fragment and compute/],
    [Buffer.from("#version 450"), /^a\.spv: .*SPIR-V/],
  ]) {
    await choose({ "a.spv": spirv });
    assert.match(await text("#error"), message);
    assert.ok(await page.locator("#result").isHidden());
  }
  await choose({
    "a.vert.spv": read("shaders/spark.vert.spv"),
    "a.frag.spv": read("shaders/tint.frag.spv"),
  });
  assert.ok(await page.locator("#error").isHidden());
  await page.getByRole("button", { name: "a.vert.wgsl" }).click();
  assert.match(await text("#code"), /@vertex/);
});

test("text from a module stays text", async () => {
  const name = "n".repeat(INTRUDER.length);
  write(
    "named.comp",
    `#version 450\nlayout(binding = 0) buffer ${name}_ { uint x; }; void main() { x = 1; }`,
  );
  run(process.env.GLSLANG ?? "glslangValidator", [
    "-V",
    "-e",
    name,
    "--sep",
    "main",
    "named.comp",
    "-o",
    "named.spv",
  ]);
  const spirv = Buffer.from(
    read("named.spv").toString("latin1").replaceAll(name, INTRUDER),
    "latin1",
  );
  for (const [buffer, places] of [
    [spirv, ["#tabs", "#tables", "#json"]],
    [spirv.subarray(4), ["#error"]],
  ]) {
    await choose({ [INTRUDER]: buffer });
    for (const place of places) {
      assert.ok((await text(place)).includes(INTRUDER), place);
    }
    assert.equal(await page.locator("img, .intruder").count(), 0);
  }
});

test("the package optimises and reflects in a worker", async () => {
  write(
    "worker.js",
    `import { loadBurin } from "./node_modules/burin/browser.js";
    const burin = await loadBurin();
    const spirv = await (await fetch("shaders/lights.frag.spv")).arrayBuffer();
    const missing = await loadBurin("missing.wasm").catch((error) => error.message);
    postMessage({ words: [...burin.optimize(spirv).spirv], reflection: burin.reflect(spirv), missing });`,
  );
  const found = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker("worker.js", { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }),
  );
  const file = "shaders/lights.frag.spv";
  assert.deepEqual(
    Buffer.from(new Uint32Array(found.words).buffer),
    run(BURIN, ["opt", file, "-o", "-"]),
  );
  assert.deepEqual(found.reflection, JSON.parse(run(BURIN, ["reflect", "--json", file])));
  assert.match(found.missing, /missing\.wasm.*404/);
});

test("the walk-through draws its triangle", async () => {
  const env = { ...process.env, PATH: `${dirname(BURIN)}:${process.env.PATH}` };
  for (const [, language, block] of `${read(join(ROOT, "docs/webgpu.md"))}`.matchAll(
    /^```(\w+)\n(.*?)^```/gms,
  )) {
    if (language === "sh") {
      run("sh", ["-ec", block], { env });
    } else {
      write(block.match(/^(?:\/\/|<!--) (\S+)/)[1], block);
    }
  }
  assert.equal(
    `${read("triangle.min.wgsl")}`,
    translated("triangle.frag.spv", "-Os", "--strip-debug"),
  );
  for (const address of ["/triangle.html", "/live.html"]) {
    const failed = page.waitForEvent("pageerror").then(assert.ifError, () => {});
    await page.goto(address);
    await Promise.race([failed, page.waitForFunction(() => document.title === "Drawn")]);
    const { at } = await look(page.locator("canvas"));
    assert.deepEqual(
      [at(0.5, 0.2), at(0.2, 0.85), at(0.8, 0.85), at(0.2, 0.2)],
      ["red", "green", "blue", "dark"],
    );
  }
});

test("without WebGPU, the page still translates", async () => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await openPage();
  assert.match(await text("#notice"), /no WebGPU/);
  assert.match(await text("#code"), /@fragment/);
});
