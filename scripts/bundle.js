// Writes the static site to dist/, from www/ and the wasm module that scripts/build-wasm made.

import { copyFile, mkdir, readFile } from "node:fs/promises";
import { build, transform } from "esbuild";

/** A style sheet is imported as its minified text, since it goes into a shadow root. */
const cssAsText = {
  name: "css-as-text",
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};

const common = { bundle: true, minify: true, target: "es2022", format: "iife", plugins: [cssAsText] };

const worker = await build({ ...common, entryPoints: ["www/worker.ts"], write: false });
const define = { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) };

await mkdir("dist", { recursive: true });
await build({ ...common, define, entryPoints: ["www/main.ts"], outfile: "dist/phiscope.js" });
await copyFile("www/generated/phiscope_bg.wasm", "dist/phiscope.wasm");
await copyFile("www/icon.svg", "dist/icon.svg");
await copyFile("index.html", "dist/index.html");
