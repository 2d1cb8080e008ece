// Shows a translation: its WGSL in tabs, and its reflection in tables.
/** @import { PipelineTranslation, WebGpuBinding, WebGpuReflection } from "burin" */
import { byId, element, press } from "./dom.js";

const TOKENS = new RegExp(
  [
    /(?<attribute>@\w+)/,
    /(?<keyword>\b(?:break|case|const|continue|continuing|default|discard|else|enable|fn|for|if|let|loop|override|return|struct|switch|var|while)\b)/,
    /(?<type>\b(?:array|atomic|bool|[fiu]32|f16|mat\dx\d[fh]?|ptr|sampler\w*|texture_\w+|vec\d[fhiu]?)\b)/,
    /(?<number>\b\d[\w.]*)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

/** @param {string} code */
function highlight(code) {
  const whole = document.createDocumentFragment();
  let end = 0;
  for (const { 0: word, index, groups = {} } of code.matchAll(TOKENS)) {
    const token = element("span", word);
    token.className = Object.keys(groups).find((kind) => groups[kind]) ?? "";
    whole.append(code.slice(end, index), token);
    end = index + word.length;
  }
  whole.append(code.slice(end));
  return whole;
}

/**
 * @param {string} caption
 * @param {string[]} headings
 * @param {(string | number)[][]} rows
 */
function table(caption, headings, rows) {
  const head = element("tr", ...headings.map((text) => element("th", text)));
  const body = rows.map((row) => element("tr", ...row.map((cell) => element("td", `${cell}`))));
  return rows.length ? element("table", element("caption", caption), head, ...body) : "";
}

/** @param {WebGpuBinding} binding */
function describe({ buffer, sampler, texture, storageTexture: storage }) {
  if (buffer) {
    return `${buffer.type}, ${buffer.minBindingSize} bytes`;
  }
  if (texture) {
    return `${texture.viewDimension} ${texture.sampleType} texture`;
  }
  return storage ? `${storage.access} ${storage.format} texture` : `${sampler?.type} sampler`;
}

/** @param {WebGpuReflection} webgpu */
function tables(webgpu) {
  const bindings = [...webgpu.bindings].sort((a, b) => a.group - b.group || a.binding - b.binding);
  const inputs = webgpu.entry_points.flatMap(({ stage, inputs }) =>
    [...inputs]
      .sort((a, b) => a.location - b.location)
      .map(({ location, name, type, components }) => [
        `${stage} ${location}`,
        name,
        components > 1 ? `vec${components}<${type}>` : type,
      ]),
  );
  return [
    table(
      "Entry points",
      ["Stage", "In SPIR-V", "In WGSL"],
      webgpu.entry_points.map(({ stage, workgroup_size: size, name, wgsl_name }) => [
        size ? `${stage} ${size.join("×")}` : stage,
        name,
        wgsl_name,
      ]),
    ),
    table(
      "Bindings",
      ["Place", "Name", "Resource"],
      bindings.map((entry) => [`${entry.group}.${entry.binding}`, entry.name, describe(entry)]),
    ),
    table("Inputs", ["Location", "Name", "Type"], inputs),
    table(
      "Overrides",
      ["Id", "Name"],
      webgpu.overrides.map(({ id, wgsl_name }) => [id ?? "", wgsl_name]),
    ),
    table(
      "Requirements",
      ["Feature or limit", "Value"],
      [
        ...[...webgpu.features, ...webgpu.language_features].map((name) => [name, "needed"]),
        ...Object.entries(webgpu.limits),
      ],
    ),
  ];
}

/**
 * @param {string[]} names One for each stage.
 * @param {PipelineTranslation} translation
 */
export function showTranslation(names, { codes, reflection }) {
  const tabs = byId("tabs");
  const buttons = names.map((name, index) => {
    const button = element("button", `${name.replace(/\.spv$/i, "")}.wgsl`);
    button.onclick = () => {
      press(tabs, button);
      byId("code").replaceChildren(highlight(codes[index]));
    };
    return button;
  });
  tabs.replaceChildren(...buttons);
  buttons.at(-1)?.click();
  byId("tables").replaceChildren(...tables(reflection.webgpu));
  byId("json").textContent = JSON.stringify(reflection, null, 2);
}
