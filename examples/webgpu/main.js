// The page: translates the chosen example or the user's files, and keeps the examples drawn.
/** @import { Burin, PipelineTranslation } from "burin" */
/** @typedef {{ name: string, spirv: ArrayBuffer }} Stage */
import { loadBurin } from "burin";
import { byId, element, press } from "./dom.js";
import { Program, Screen } from "./gpu.js";
import { showTranslation } from "./report.js";
import { scenes } from "./scenes.js";

const isStill = matchMedia("(prefers-reduced-motion: reduce)");
const form = /** @type {HTMLFormElement} */ (byId("options"));
const picker = /** @type {HTMLInputElement} */ (byId("files"));

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} text */
function showNotice(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = false;
}

/**
 * @param {string} verdict
 * @param {string} error
 */
function showVerdict(verdict, error = "") {
  byId("verdict").textContent = verdict;
  byId("verdict").className = error ? "bad" : "good";
  byId("error").textContent = error;
  byId("error").hidden = !error;
}

async function openDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  const requiredFeatures = /** @type {GPUFeatureName[]} */ ([...(adapter?.features ?? [])]);
  const device = await adapter?.requestDevice({ requiredFeatures });
  if (!device) {
    showNotice("This browser has no WebGPU, so nothing is drawn. Translation still works.");
  }
  device?.addEventListener("uncapturederror", (event) => showNotice(event.error.message));
  device?.lost.then(({ message }) => showNotice(`WebGPU has stopped: ${message}`));
  return device;
}

/**
 * What the browser's own compiler has against the text.
 * @param {GPUDevice} device
 * @param {PipelineTranslation} translation
 */
async function findErrors(device, { codes }) {
  device.pushErrorScope("validation");
  codes.forEach((code) => device.createShaderModule({ code }));
  return (await device.popErrorScope().catch(() => null))?.message;
}

/** @param {string} name */
async function fetchStage(name) {
  const response = await fetch(`shaders/${name}.spv`);
  if (!response.ok) {
    throw new Error(`cannot load ${response.url}: HTTP status ${response.status}`);
  }
  return { name: `${name}.spv`, spirv: await response.arrayBuffer() };
}

class Translator {
  /** @type {Stage[]} */
  #stages = [];
  #requests = 0;

  /**
   * @param {Burin} burin
   * @param {GPUDevice | undefined} device
   */
  constructor(burin, device) {
    this.burin = burin;
    this.device = device;
  }

  /** Translates new stages, or the last ones again. */
  async show(stages = this.#stages) {
    this.#stages = stages;
    const request = ++this.#requests;
    const chosen = new FormData(form);
    const minify = chosen.has("minify");
    const started = performance.now();
    let translation;
    try {
      translation = this.burin.translatePipeline(stages, {
        flipY: chosen.has("flipY"),
        freeze: chosen.has("freeze"),
        small: minify,
        stripDebug: minify,
      });
    } catch (error) {
      byId("result").hidden = true;
      showVerdict("burin cannot translate this.", messageOf(error));
      return;
    }
    const verdict = `Translated in ${(performance.now() - started).toFixed(1)} ms.`;
    showVerdict(verdict);
    showTranslation(
      stages.map(({ name }) => name),
      translation,
    );
    byId("code").classList.toggle("minified", minify);
    byId("result").hidden = false;

    const errors = this.device && (await findErrors(this.device, translation));
    if (this.device && request === this.#requests) {
      showVerdict(`${verdict} This browser ${errors ? "rejects" : "accepts"} the WGSL.`, errors);
    }
  }

  /** @param {Iterable<File>} files */
  async open(files) {
    const read = [...files].map(async (file) => ({
      name: file.name,
      spirv: await file.arrayBuffer(),
    }));
    if (!read.length) {
      return;
    }
    press(byId("gallery"));
    try {
      await this.show(await Promise.all(read));
    } catch (error) {
      byId("result").hidden = true;
      showVerdict("The file cannot be read.", messageOf(error));
    }
  }
}

/**
 * Adds a scene's card, and returns the function that draws it.
 * @param {Translator} translator
 * @param {(typeof scenes)[number]} scene
 */
async function addCard(translator, scene) {
  const { burin, device } = translator;
  const canvas = element("canvas");
  const label = element("span", scene.title, element("small", scene.summary));
  const card = element("button", canvas, label);
  byId("gallery").append(card);

  const pipelines = await Promise.all(
    scene.pipelines.map((names) => Promise.all(names.map(fetchStage))),
  );
  card.onclick = () => {
    press(byId("gallery"), card);
    translator.show(pipelines[0]);
  };
  if (!device) {
    canvas.hidden = true;
    return () => {};
  }
  const programs = pipelines.map((stages) => new Program(device, burin.translatePipeline(stages)));
  return scene.start(new Screen(device, canvas), programs);
}

/** @param {Translator} translator */
function listen(translator) {
  form.onchange = () => translator.show();
  picker.onchange = () => {
    translator.open(picker.files ?? []);
    // Choosing the same file after recompiling it is then a change too.
    picker.value = "";
  };
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    translator.open(event.dataTransfer?.files ?? []);
  };
}

/**
 * @param {((seconds: number) => void)[]} painters
 * @param {GPUDevice} device
 */
async function animate(painters, device) {
  const started = performance.now();
  for (let now = started; !isStill.matches; now = await new Promise(requestAnimationFrame)) {
    painters.forEach((paint) => paint(Math.max(now - started, 0) / 1000));
    await device.queue.onSubmittedWorkDone();
  }
}

try {
  const [burin, device] = await Promise.all([loadBurin(), openDevice()]);
  const translator = new Translator(burin, device);
  listen(translator);
  const painters = await Promise.all(scenes.map((scene) => addCard(translator, scene)));
  byId("gallery").querySelector("button")?.click();
  if (device) {
    painters.forEach((paint) => paint(0));
    await device.queue.onSubmittedWorkDone();
    animate(painters, device).catch((error) => showNotice(messageOf(error)));
  }
} catch (error) {
  showVerdict("The page cannot start.", messageOf(error));
}
document.body.ariaBusy = "false";
