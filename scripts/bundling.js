// How the glue in www/ is bundled, for the site and for the npm package alike.

import { readFile } from "node:fs/promises";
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

/** LZMA's encoder, which its library imports and the glue never calls. */
const leftOut = {
  name: "left-out",
  setup({ onLoad }) {
    onLoad({ filter: /lzma1.lib.encoder\.js$/ }, () => ({ contents: "export class Encoder {}" }));
  },
};

const common = { bundle: true, minify: true, target: "es2022", format: "iife", plugins: [cssAsText, leftOut] };

const worker = await build({ ...common, entryPoints: ["www/worker.ts"], write: false });
const define = { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) };

export const bundle = (entry, outfile, options) =>
  build({ ...common, define, entryPoints: [entry], outfile, ...options });
