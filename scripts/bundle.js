// Writes the static site to dist/, from www/ and the wasm module that scripts/build-wasm made.

import { copyFile, mkdir } from "node:fs/promises";
import { bundle } from "./bundling.js";

await mkdir("dist", { recursive: true });
await bundle("www/main.ts", "dist/phiscope.js");
await copyFile("www/generated/phiscope_bg.wasm", "dist/phiscope.wasm");
await copyFile("www/icon.svg", "dist/icon.svg");
await copyFile("index.html", "dist/index.html");
