// Writes the static site to dist/, from www/ and the wasm module that scripts/build-wasm made.

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { compress } from "lzma1";
import { bundle } from "./bundling.js";

await mkdir("dist", { recursive: true });
await bundle("www/main.ts", "dist/phiscope.js");
// Static hosts compress with gzip at best, and LZMA makes the module a fifth smaller than that does.
const effort = process.env.WASM_PROFILE ? 1 : 9;
await writeFile("dist/phiscope.wasm.lzma", compress(await readFile("www/generated/phiscope_bg.wasm"), effort));
await copyFile("www/icon.svg", "dist/icon.svg");
await copyFile("index.html", "dist/index.html");
