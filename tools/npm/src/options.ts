// The options of the calls, and their form in the library.
import { writeBindingMap, type BindingMap } from "./bindings.js";
import type { Pointer } from "./calls.js";
import { checkObject, choice, isOn } from "./checks.js";
import type { Scope } from "./scope.js";
import { keysForFeatures, writeTarget, type Target } from "./target.js";

// Together, these are in the order of `burin_option`.
const SWITCHES = ["small", "trim", "stripDebug", "exactFloats", "freeze", "flipY"] as const;
const DEPTH_RANGES = ["zero-to-one", "minus-one-to-one"] as const;

const KEYS = [...SWITCHES, "depthRange", "constants", "bindings", "target"];

type Constant = number | bigint | boolean | string;

export interface Options {
  /** `-Os`: prefer small code. With `stripDebug`, WGSL is also minified. */
  small?: boolean;
  /** Drop unused inputs, descriptors and other variables. */
  trim?: boolean;
  /** Drop names, source text, lines and debug information. */
  stripDebug?: boolean;
  /** Change no bit of any floating-point result. */
  exactFloats?: boolean;
  /** Values for specialisation constants, by name or by id. */
  constants?: Readonly<Record<string | number, Constant>>;
  /** Fix the other specialisation constants at their defaults. */
  freeze?: boolean;
  /** Negate the position's y, which points down in Vulkan and up in WebGPU. */
  flipY?: boolean;
  /** Convert the position's depth to this range from the other. */
  depthRange?: (typeof DEPTH_RANGES)[number];
  bindings?: BindingMap;
  target?: Target;
}

export interface TranslateOptions extends Options {
  /** All the optional features that the device has, as in `device.features`. Omit it to allow any. */
  features?: Iterable<string>;
}

function spellConstant(value: Constant, key: string): string {
  if (!["number", "bigint", "boolean", "string"].includes(typeof value)) {
    throw new TypeError(`constants.${key} must be a number, a bigint, a boolean or a string`);
  }
  return Object.is(value, -0) ? "-0" : String(value);
}

function writeCommon(scope: Scope, given: Options): Pointer {
  const { c } = scope;
  const { constants = {}, depthRange, bindings } = given;
  const options = scope.own(c.burin_options_create(0), c.burin_options_destroy);
  for (const [option, key] of SWITCHES.entries()) {
    if (isOn(given[key], key)) {
      scope.check(c.burin_options_set(options, option, true));
    }
  }
  if (depthRange !== undefined) {
    const option = SWITCHES.length + choice(depthRange, "depthRange", DEPTH_RANGES);
    scope.check(c.burin_options_set(options, option, true));
  }
  checkObject(constants, "constants");
  for (const [key, value] of Object.entries(constants)) {
    const text = spellConstant(value, key);
    scope.check(
      c.burin_options_set_constant_text(options, scope.writeText(key), scope.writeText(text)),
      `cannot set the constant '${key}' to '${text}'`,
    );
  }
  if (bindings !== undefined) {
    scope.check(c.burin_options_set_binding_map(options, writeBindingMap(scope, bindings)));
  }
  return options;
}

export function writeOptions(scope: Scope, given: Options): Pointer {
  checkObject(given, "options", KEYS);
  const options = writeCommon(scope, given);
  if (given.target !== undefined) {
    scope.check(scope.c.burin_options_set_target(options, writeTarget(scope, given.target, {})));
  }
  return options;
}

export function writeTranslateOptions(scope: Scope, given: TranslateOptions): Pointer {
  checkObject(given, "options", [...KEYS, "features"]);
  const options = writeCommon(scope, given);
  const keys = given.features === undefined ? {} : keysForFeatures(given.features);
  const target = writeTarget(scope, given.target ?? {}, { base: "webgpu", ...keys });
  scope.check(scope.c.burin_options_set_target(options, target));
  return options;
}
