// Installs the packed tarball and the example page in a new folder outside the checkout.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BURIN = resolve(process.env.BURIN ?? "build/burin");
export const folder = mkdtempSync(join(tmpdir(), "burin npm "));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const read = (name) => readFileSync(resolve(folder, name));
export const write = (name, data) => writeFileSync(join(folder, name), data);

/** Runs a program in the folder, and returns its output. */
export function run(program, words, options = {}) {
  return execFileSync(program, words, { cwd: folder, stdio: "pipe", ...options });
}

/** Compiles GLSL to NAME.spv in the folder, and returns its bytes. */
export function compile(name, source) {
  write(name, `#version 450\n${source}`);
  run(process.env.GLSLANG ?? "glslangValidator", [
    "--target-env",
    "vulkan1.1",
    name,
    "-o",
    `${name}.spv`,
  ]);
  return read(`${name}.spv`);
}

run(join(ROOT, "scripts/build-page"), [
  resolve(process.env.TARBALL ?? "build/npm/burin.tgz"),
  folder,
]);
