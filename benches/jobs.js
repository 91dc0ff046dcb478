// A dump of passes, a recording and a tree, in the command and in the page.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";

import { dropPaths, pane, see } from "../tests/browser/driving.js";
import { COMMAND } from "../tests/browser/site.js";
import { memoryOf, rested, tasksDuring, withPage } from "./probe.js";
import {
  Missing,
  casesOf,
  largeCases,
  medians,
  megabytes,
  milliseconds,
  program,
  quantile,
  report,
  reportRatio,
  rounded,
  scratch,
  sum,
} from "./support.js";

const MIB = 1.048576;

/** From choosing the file until the list is drawn. */
async function opening(page, file) {
  await page.locator("input[type=file]").first().setInputFiles(file);
  await see(pane(page, "list"), ".entry");
  const { chosen, drawn } = await rested(page);
  return drawn - chosen;
}

const totalMemory = async (page) => sum(Object.values(await memoryOf(page)));

async function dump() {
  const { input } = largeCases().find((it) => it.id.includes("LoopVectorize/induction.ll"));
  const words = ["-O2", "-disable-output", "-print-after-all", "-print-module-scope", scratch("module.ll", input)];
  const printed = spawnSync(program("opt"), words, { maxBuffer: 51e6 }).stderr.toString();
  const file = scratch("passes.dump", printed.slice(0, printed.lastIndexOf("; *** IR Dump", 50.5e6)));
  const [listed] = medians(3, () => milliseconds([COMMAND, "passes", file]));
  report("passes, 50 MB, every function", listed, "ms");
  await withPage(async (page) => {
    report("the page, until its timeline is drawn", await opening(page, file), "ms", { limit: 3000 });
    const steps = [];
    while (steps.length < 20) {
      await page.getByRole("button", { name: steps.length % 2 ? "Previous pass" : "Next pass" }).focus();
      await page.keyboard.press("Enter");
      const { key, drawn } = await rested(page);
      steps.push(drawn - key);
    }
    report("a step, until all is drawn", quantile(steps, 0.5), "ms", { limit: 100, detail: "median of 20" });
  });
}

/** The real failures of the corpus of repairs, over and over. */
function recordingOf(count) {
  const packed = (text) => deflateSync(text).toString("base64");
  const failures = casesOf("repair").map(({ check, input, args, suffix }) => {
    const words = [scratch("check", check), ...args];
    const log = `Exit Code: 1\n\nCommand Output (stderr):\n--\n${spawnSync(program("FileCheck"), words, { input }).stderr}`;
    const calls = [{ line: null, flags: args, negated: false, check_file: null, input: packed(input) }];
    return { suffix, recorded: { result: "FAIL", text: packed(check), log: packed(log), calls } };
  });
  const test = (_, at) => {
    const { suffix, recorded } = failures[at % failures.length];
    return { name: `Suite :: ${at}${suffix}`, path: `test/${at}${suffix}`, ...recorded };
  };
  const lines = [{ phiscope_recording: 1 }, ...Array.from({ length: count }, test), { interrupted: false }];
  return scratch("many.run", lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}

async function recording() {
  const file = recordingOf(5000);
  const [command, options] = [[COMMAND, "triage", file], { status: 1 }];
  const detail = `${rounded(readFileSync(file).length / 1e6)} MB`;
  report("triage, 5,000 failed tests", ...medians(3, () => milliseconds(command, options)), "ms", {
    limit: 3000,
    detail,
  });
  report("its peak memory", megabytes(command, options) / MIB, "MiB", { limit: 1024 });
  await withPage(async (page) => {
    page.setDefaultTimeout(120_000);
    const start = performance.now();
    const first = see(pane(page, "list"), ".entry").then(() => performance.now() - start);
    const whole = await opening(page, file);
    report("the page, until a table of the first failures is drawn", await first, "ms", { limit: 5000 });
    report("the page, until that of all is drawn", whole, "ms", { limit: 5000 });
    report("the page's memory", (await totalMemory(page)) / MIB, "MiB", { limit: 1024 });
  });
}

function treeFolder() {
  if (!existsSync(process.env.TREE ?? "")) throw new Missing("Set TREE to a folder that has llvm/test and mlir/test.");
  return path.resolve(process.env.TREE);
}

function tree() {
  const folder = treeFolder();
  const rg =
    (...words) =>
    () =>
      milliseconds([program("rg"), "--no-config", ...words, folder]);
  const ours = (words, status) => () => milliseconds([COMMAND, ...words, folder], { status });
  const word = medians(5, ours(["search", "-n", "callbr"]), rg("-n", "-i", "-w", "callbr"));
  reportRatio("a word", word, "ms", "rg -n -i -w", 1.25);
  reportRatio(
    "is:irreducible",
    medians(3, ours(["search", "-c", "is:irreducible"]), rg("-c", "phi")),
    "ms",
    "rg -c phi",
    10,
  );
  reportRatio("lint", medians(3, ours(["lint"], 1), rg("-c", "CHECK")), "ms", "rg -c CHECK", 12);
  report("its peak memory", megabytes([COMMAND, "lint", folder], { status: 1 }) / MIB, "MiB", { limit: 256 });
}

/** Runs in the page. Resolves after the frame in which the list first has a hit for the query. */
function hitsFor(query) {
  const list = document.querySelector("phi-scope").shadowRoot.querySelector("[data-pane=list]");
  const hasHits = () => list.querySelector(".entry") && list.querySelector(".note").textContent.includes(`${query}:`);
  return new Promise(function look(done) {
    requestAnimationFrame(() => (hasHits() ? done(performance.now()) : look(done)));
  });
}

/** The resident size of the processes that hold pages, which has their workers and their files' handles too. */
function rendererMegabytes() {
  const rows = execFileSync("ps", ["-eo", "rss,args"], { encoding: "utf8" }).split("\n");
  return Math.max(...rows.filter((row) => row.includes("--type=renderer")).map((row) => parseInt(row) * 1.024e-3));
}

const folder = () =>
  withPage(async (page) => {
    page.setDefaultTimeout(600_000);
    const [box, read] = [page.getByRole("searchbox"), () => see(page, ".list-notes", "Read all")];
    await box.fill("phi");
    const dropped = await page.evaluate(() => performance.now());
    await dropPaths(page.locator("h1"), [treeFolder()]);
    report("the first hits after the drop", (await page.evaluate(hitsFor, "phi")) - dropped, "ms", { limit: 2000 });
    await read();
    report("until all is read", (await page.evaluate(() => performance.now())) - dropped, "ms");
    const waits = [];
    const tasks = await tasksDuring(page, async () => {
      for (const word of ["callbr", "freeze", "catchpad", "indirectbr", "vscale", "musttail", "cmpxchg"]) {
        await box.fill(word.slice(0, -1));
        await page.keyboard.press(word.at(-1));
        waits.push((await page.evaluate(hitsFor, word)) - (await rested(page)).key);
        await read();
      }
    });
    report("the first hits after a key", quantile(waits, 0.5), "ms", {
      limit: 200,
      detail: `median of ${waits.length}`,
    });
    report("the longest main-thread task meanwhile", Math.max(...tasks), "ms", { limit: 50 });
    report("the page's process, resident", rendererMegabytes() / MIB, "MiB", { limit: 1024 });
  });

export const sections = { dump, recording, tree, folder };
