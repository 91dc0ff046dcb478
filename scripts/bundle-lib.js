// Writes the npm package's modules and their types to lib/.

import { copyFile, readFile, rm, writeFile } from "node:fs/promises";
import typescript from "typescript";
import { bundle } from "./bundling.js";

async function declare(source, target) {
  const { outputText, diagnostics } = typescript.transpileDeclaration(await readFile(source, "utf8"), {});
  if (diagnostics.length > 0) throw new Error(`${source}: ${diagnostics[0].messageText}`);
  await writeFile(target, outputText);
}

await rm("lib", { recursive: true, force: true });
await bundle("www/index.ts", "lib/index.js", { format: "esm", minify: false });
await bundle("www/module.ts", "lib/element.js", { format: "esm" });
await copyFile("www/generated/functions_bg.wasm", "lib/functions.wasm");
await declare("www/index.ts", "lib/index.d.ts");
await declare("www/reports.ts", "lib/reports.d.ts");
await declare("www/module.ts", "lib/element.d.ts");
