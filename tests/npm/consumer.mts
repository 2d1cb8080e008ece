// Must compile against the installed package's types, and those of WebGPU.
import { BurinError, loadBurin, type Reflection } from "burin";

export async function use(adapter: GPUAdapter, spirv: Uint8Array): Promise<Reflection | string> {
  const burin = await loadBurin();
  const { code, reflection } = burin.translate(spirv, {
    features: adapter.features,
    constants: { substeps: 2, 1: true },
    bindings: { moves: [{ name: "albedo", part: "sampler", to: { set: 1 } }] },
    target: { descriptor_sets: 8 },
  });
  const { features, limits, bindings } = reflection.webgpu;
  const device = await adapter.requestDevice({
    requiredFeatures: features,
    requiredLimits: limits,
  });
  device.createShaderModule({ code });
  device.createBindGroupLayout({ entries: bindings });
  try {
    // @ts-expect-error There is no such option.
    return burin.optimize(spirv, { smal: true }).reflection;
  } catch (error) {
    return error instanceof BurinError ? error.code : "";
  }
}
