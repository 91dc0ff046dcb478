// The page in Chromium, driven by real key and mouse events.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

import { miss, open, pane, see } from "../tests/browser/driving.js";
import { framesDuring, memoryOf, rested, tasksDuring, withPage, worked } from "./probe.js";
import {
  call,
  largeCases,
  largeGraph,
  medians,
  milliseconds,
  program,
  quantile,
  report,
  reportRatio,
  rounded,
  scratch,
  shared,
  sum,
} from "./support.js";
import { testOf } from "./texts.js";

const FRAME_MS = 16.7;
const KEY_PAUSE_MS = 100;

function reportSpread(what, values, limit) {
  const detail = `median of ${values.length}; 95% within ${rounded(quantile(values, 0.95))} ms`;
  report(what, quantile(values, 0.5), "ms", { limit, detail });
}

async function times(count, act) {
  const results = [];
  for (let at = 0; at < count; at++) results.push(await act(at));
  return results;
}

/** Opens files, and gives the probe's times once the first is the open test and all is drawn. */
async function openAndRest(page, files) {
  await open(page, files);
  await see(page, ".file-name", Object.keys(files)[0]);
  return rested(page);
}

/** Opens a test of this many lines with its output and a query, and puts the caret at the end of a directive. */
async function openTest(page, lines) {
  const { test, output } = testOf(lines);
  await page.getByRole("searchbox").fill("phi");
  await openAndRest(page, { "none.ll": "define void @none() {\n  ret void\n}\n" });
  const opened = await openAndRest(page, { "sum.ll": test, "sum.ll.out": output });
  await see(page, "[data-verdict=pass]");
  await putCaretAfter(page, "phi i64");
  return opened;
}

async function putCaretAfter(page, hasText) {
  await pane(page, "test").locator(".cm-line", { hasText }).first().click();
  await page.keyboard.press("End");
  await rested(page);
}

/** Types a character or takes it back, and gives the time from the key to the frame that shows all that follows. */
async function edit(page, at) {
  await page.keyboard.press(at % 2 ? "Backspace" : "1");
  const { key, drawn } = await rested(page);
  return drawn - key;
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function worker(page) {
  const [filecheck, rows] = [program("FileCheck"), []];
  for (const [at, it] of largeCases().entries()) {
    await openAndRest(page, { [`large-${at}.ll`]: it.check });
    await pane(page, "output").locator("input:not([type=file])").fill(it.args.join(" "));
    await page.keyboard.press("Enter");
    await rested(page);
    await miss(page, "[data-verdict]");
    const output = { name: "output", mimeType: "text/plain", buffer: Buffer.from(it.input) };
    await pane(page, "output").locator("input[type=file]").setInputFiles(output);
    await see(page, `[data-verdict=${it.status ? "fail" : "pass"}]`);
    const { chosen, verdict, drawn } = await rested(page);
    const [words, options] = call(it);
    rows.push([verdict - chosen, drawn - chosen, ...medians(3, () => milliseconds([filecheck, ...words], options))]);
  }
  const [verdict, drawn, theirs] = [0, 1, 2].map((column) => sum(rows.map((row) => row[column])));
  reportRatio(
    `${rows.length} large cases, from choosing the output to the verdict`,
    [verdict, theirs],
    "ms",
    "FileCheck",
    1,
  );
  reportRatio("the same, until every pane is drawn", [drawn, theirs], "ms", "FileCheck");
}

async function keystroke(page) {
  await openTest(page, 3000);
  const type = async (at) => (await page.waitForTimeout(KEY_PAUSE_MS), edit(page, at));
  reportSpread("a key in 3,000 lines, to verdict, listing and graph", await times(61, type), 50);
  await see(page, "[data-verdict=fail]");
  await openAndRest(page, { "graph.ll": readFileSync(largeGraph()) });
  await putCaretAfter(page, "br label");
  reportSpread("a key in the 1,145-block function, to listing and graph", await times(60, type));
}

async function huge(page) {
  const { chosen, verdictDrawn, drawn } = await openTest(page, 100_000);
  const detail = `every pane after ${rounded(drawn - chosen)} ms`;
  report("100,000 lines and their output, to the verdict", verdictDrawn - chosen, "ms", { limit: 1000, detail });
  const [x, y] = await centreOf(pane(page, "test"));
  const acts = {
    typing: () => page.keyboard.type(" ; twenty characters", { delay: 120 }),
    scrolling: () => times(40, () => page.mouse.wheel(0, 3000)),
    pointing: () => times(60, (at) => page.mouse.move(x - 150 + 5 * at, y - 120 + 4 * at)),
  };
  for (const [name, act] of Object.entries(acts)) {
    report(`the longest main-thread task while ${name}`, Math.max(...(await tasksDuring(page, act))), "ms", {
      limit: 50,
    });
  }
  report("a key, to verdict, listing and graph", quantile(await times(5, (at) => edit(page, at)), 0.5), "ms");
}

async function graph(page) {
  const { chosen, drawn } = await openAndRest(page, { "graph.ll": readFileSync(largeGraph()) });
  await see(page, ".picture-label", "1145 blocks");
  report("the 1,145-block graph, from choosing the file", drawn - chosen, "ms");

  const [x, y] = await centreOf(page.locator(".viewport"));
  const drag = async () => {
    await page.mouse.move(x, y + 150);
    await page.mouse.down();
    await times(15, (at) => page.mouse.move(x, y + 150 - 20 * (at + 1)));
    await page.mouse.up();
  };
  await reportFrames(page, "panning", 8 * 15, () => times(8, drag));

  await page.getByRole("searchbox").fill("phi");
  await page.locator("[data-hit]").first().click();
  await rested(page);
  const phi = await centreOf(page.locator("[data-incoming]").first());
  const point = async (at) => {
    await page.mouse.move(...(at % 2 ? [x, 2] : phi));
    await rested(page);
  };
  await page.keyboard.press("Escape");
  await point(0);
  assert.ok(await page.locator("[data-edge][data-lit]").count(), "pointing at the phi lights its edge");
  await reportFrames(page, "pointing at a phi", 60, () => times(60, (at) => point(at + 1)));
}

async function reportFrames(page, what, moves, act) {
  reportSpread(
    `${what}, from frame to frame`,
    (await framesDuring(page, act)).map((it) => Number(it.toFixed(1))),
    FRAME_MS,
  );
  const tasks = await tasksDuring(page, act);
  const detail = `the longest task ${rounded(Math.max(...tasks))} ms`;
  report(`${what}, main-thread time for each move`, sum(tasks) / moves, "ms", { limit: FRAME_MS, detail });
}

async function memory(page) {
  await openTest(page, 3000);
  const after = async (count) => (await times(count, (at) => edit(page, at)), memoryOf(page));
  const [first, middle, last] = [await after(100), await after(500), await after(500)];
  for (const name of Object.keys(first)) {
    const detail = `${[first, middle, last].map((it) => rounded(it[name])).join(", ")} MB after 100, 600 and 1,100 edits`;
    report(`growth over 1,000 edits of ${name}`, last[name] - first[name], "MB", { detail });
  }
}

/** The same keys in this build and in the last release, taking turns. */
async function released() {
  const site = path.dirname(scratch("index.html", ""));
  execFileSync("tar", ["xf", shared("released/ebc6b9f/site.tar.xz"), "-C", site]);
  const race = async (pages, lines, count, limits) => {
    for (const page of pages) await openTest(page, lines);
    const key = async (page, at) => {
      await page.waitForTimeout(KEY_PAUSE_MS);
      await worked(page);
      return [await edit(page, at), await worked(page)];
    };
    const rows = await times(count, async (at) => [await key(pages[0], at), await key(pages[1], at)]);
    for (const [part, what] of ["until all is drawn", "the worker's share"].entries()) {
      const median = (side) =>
        quantile(
          rows.map((row) => row[side][part]),
          0.5,
        );
      reportRatio(`a key in ${lines} lines, ${what}`, [0, 1].map(median), "ms", "the release", limits[part]);
    }
  };
  const both = async (pages) => (await race(pages, 3000, 40, [0.3, 0.1]), race(pages, 100_000, 10, [0.15]));
  await withPage((ours) => withPage((theirs) => both([ours, theirs]), site));
}

async function phis(page) {
  const repeated = (count, piece, joint = "") => Array.from({ length: count }, (_, at) => piece(at)).join(joint);
  const cases = `switch i16 %x, label %b [\n${repeated(4999, (at) => `i16 ${at}, label %b\n`)}]`;
  for (const [what, name, branch, body] of [
    ["a phi of 5,000 operands", "wide", cases, `%v = phi i8 ${repeated(5000, () => "[ 0, %a ]", ", ")}\n`],
    ["20,000 phis in a block", "tall", "br label %b", repeated(20_000, (at) => `%v${at} = phi i8 [ 0, %a ]\n`)],
  ]) {
    const text = `define void @${name}(i16 %x) {\na:\n${branch}\nb:\n${body}ret void\n}\n`;
    // Chosen from disk: Playwright would decode a buffer in the page.
    const files = [scratch(`${what}.ll`, text), scratch(`${what}.ll.out`, text.replace("[ 0,", "[ 1,"))];
    const acts = {
      opened: async () => {
        await page.locator("input[type=file]").first().setInputFiles(files);
        await see(page, ".file-name", `${what}.ll.out`);
      },
      compared: async () => {
        await page.getByLabel("Compare with").selectOption({ index: 1 });
        await see(page, ".picture + .picture [data-incoming]");
      },
    };
    for (const [how, act] of Object.entries(acts)) {
      report(`the longest task with ${what}, ${how}`, Math.max(...(await tasksDuring(page, act))), "ms", { limit: 50 });
    }
  }
}

const bodies = Object.entries({ worker, keystroke, huge, graph, phis, memory });
export const sections = { ...Object.fromEntries(bodies.map(([name, body]) => [name, () => withPage(body)])), released };
