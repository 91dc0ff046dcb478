// `make bench`: measures the command and the page, and prints a line for each figure. The exit status is 1
// if a section could not be measured; a missed target is only said. docs/performance.md has the methods.

import { cpus } from "node:os";

import * as growth from "./growth.js";
import * as jobs from "./jobs.js";
import * as loading from "./loading.js";
import * as page from "./page.js";
import * as peers from "./peers.js";
import { Missing } from "./support.js";

const sections = { ...peers.sections, ...loading.sections, ...page.sections, ...jobs.sections, ...growth.sections };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
const unknown = names.find((name) => !Object.hasOwn(sections, name));
if (unknown) {
  console.error(`There is no section "${unknown}". The sections are: ${Object.keys(sections).join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}`);
for (const name of names) {
  console.log(`\n${name}`);
  try {
    await sections[name]();
  } catch (error) {
    console.log("  NOT MEASURED:", error instanceof Missing ? error.message : error);
    process.exitCode = 1;
  }
}
