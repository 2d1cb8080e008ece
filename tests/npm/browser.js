// Serves a folder on localhost, and drives headless Chromium, whose WebGPU runs on SwiftShader.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  // Without these, a canvas never reaches a screenshot.
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  // The browser is to look for nothing but the server.
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
];
// Only turns a hang into a failure.
const PATIENCE = 300_000;

export async function startBrowser(folder) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: FLAGS,
    timeout: PATIENCE,
  });
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const body = await readFile(join(folder, pathname)).catch(() => null);
    const type = TYPES[extname(pathname)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "localhost"), "listening");
  const page = await browser.newPage({
    baseURL: `http://localhost:${server.address().port}`,
    viewport: { width: 1280, height: 1000 },
    reducedMotion: "reduce",
  });
  page.setDefaultTimeout(PATIENCE);
  return { page, stop: () => browser.close().finally(() => server.close()) };
}

/** What an element shows on the screen, as [red, green, blue] at each point of a square grid. */
export async function pixelsOf(locator, side) {
  const png = [...(await locator.screenshot())];
  const rgba = await locator.page().evaluate(
    async ({ png, side }) => {
      const context = new OffscreenCanvas(side, side).getContext("2d", {
        willReadFrequently: true,
      });
      context.imageSmoothingEnabled = false;
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(png)])), 0, 0, side, side);
      return [...context.getImageData(0, 0, side, side).data];
    },
    { png, side },
  );
  return Array.from({ length: side * side }, (_, i) => rgba.slice(4 * i, 4 * i + 3));
}
