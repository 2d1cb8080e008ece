// Targets, with the keys of the command's target file, and WebGPU's features as such keys.
import type { Pointer } from "./calls.js";
import { checkObject } from "./checks.js";
import { WORD, type Scope } from "./scope.js";

const EXTENSIONS = [
  "subgroups",
  "clip-distances",
  "dual-source-blending",
  "primitive-index",
  "subgroup_id",
  "texture-formats-tier1",
  "texture-formats-tier2",
] as const;

/** The values of `GPUFeatureName` that a translated shader may need. */
export type Feature = "shader-f16" | Exclude<(typeof EXTENSIONS)[number], "subgroup_id">;

type Setting = string | number | boolean | readonly (string | number)[];

/** The name of a built-in target, or keys that change the one called `base`. */
export type Target = string | { base?: string; [key: string]: Setting | undefined };

function spell(value: Setting): string {
  if (typeof value === "boolean") {
    return value ? "on" : "off";
  }
  return Array.isArray(value) ? value.join("+") || "none" : String(value);
}

/** The keys of a device that has these features and no others. */
export function keysForFeatures(features: Iterable<string>): Record<string, Setting> {
  if (typeof features !== "object" || !features?.[Symbol.iterator]) {
    throw new TypeError("features must be a list or a set of names, such as device.features");
  }
  const present = new Set(features);
  return {
    float_widths: present.has("shader-f16") ? [16, 32] : [32],
    lacks_extensions: EXTENSIONS.filter((name) => !present.has(name)),
  };
}

/** `defaults` gives the keys that the target leaves out. */
export function writeTarget(
  scope: Scope,
  given: Target,
  defaults: Exclude<Target, string>,
): Pointer {
  const keys = typeof given === "string" ? { base: given } : given;
  checkObject(keys, "target");
  const present = Object.entries(keys).filter(([, value]) => value !== undefined);
  const { base = "vulkan", ...settings } = { ...defaults, ...Object.fromEntries(present) };

  const { c } = scope;
  const out = scope.allocate(WORD);
  scope.check(
    c.burin_target_create(0, scope.writeText(base), out),
    `there is no built-in target '${base}'`,
  );
  const target = scope.own(scope.readWord(out), c.burin_target_destroy);
  for (const [key, value] of Object.entries(settings) as [string, Setting][]) {
    if (key === "burin_target" && value === 1) {
      continue;
    }
    const text = spell(value);
    scope.check(
      c.burin_target_set(target, scope.writeText(key), scope.writeText(text)),
      `a target has no key '${key}' that takes '${text}'`,
    );
  }
  return target;
}
