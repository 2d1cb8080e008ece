import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build*/"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.{ts,mts}"], extends: [typescript.configs.strict] },
  { files: ["{examples,tools/cli}/**/*.js"], languageOptions: { globals: globals.browser } },
  // The tests run in Node, and hand functions to a page or use WebGPU.
  {
    files: ["tests/**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
);
