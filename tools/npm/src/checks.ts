// Checks of what callers without a type checker may pass. WebAssembly would turn any value into a
// number, and a misspelt option would be ignored, either of which gives a wrong shader.

export function checkObject(value: unknown, where: string, keys?: readonly string[]): void {
  if (Object.prototype.toString.call(value) !== "[object Object]") {
    throw new TypeError(`${where} must be a plain object`);
  }
  const unknown = keys && Object.keys(value as object).find((key) => !keys.includes(key));
  if (keys && unknown !== undefined) {
    throw new TypeError(`${where} has no key '${unknown}'; there are ${keys.join(", ")}`);
  }
}

export function isOn(value: boolean | undefined, where: string): boolean {
  if (value !== undefined && typeof value !== "boolean") {
    throw new TypeError(`${where} must be true or false`);
  }
  return value === true;
}

/** The place of a word among those allowed. */
export function choice(value: string, where: string, words: readonly string[]): number {
  if (!words.includes(value)) {
    throw new TypeError(`${where} must be one of ${words.join(", ")}, not '${value}'`);
  }
  return words.indexOf(value);
}
