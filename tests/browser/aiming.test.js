// What the user aims at decides where text goes.

import assert from "node:assert/strict";

import {
  CLIPBOARD,
  drop,
  example,
  fileNames,
  miss,
  open,
  openExamples,
  pane,
  paste,
  press,
  see,
  settle,
  textIn,
} from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

const RUNS = ["; RUN: t -a | FileCheck %s --check-prefix=A", "; RUN: t -b | FileCheck %s --check-prefix=B"];
const TEST = `${RUNS.join("\n")}\n; A: fruit\n; A: apple\n; B: fruit\n; B: banana\n; B-NEXT: cherry\n`;
const LOG =
  "FAIL: s :: t.ll (1 of 1)\nt.ll:7:11: error: B-NEXT: expected string not found in input\n; B-NEXT: cherry\n          ^\n";

const picker = (page) => page.getByLabel("FileCheck call");

pageTest("a paste over part of a line changes just that part, all over both editors", CLIPBOARD, async (page) => {
  await openExamples(page, "fill.ll", "fill.ll.out");
  await see(page, "[data-verdict=fail]");
  for (const name of ["test", "output"]) {
    for (const [at, line] of (await pane(page, name).locator(".cm-line").all()).slice(0, 14).entries()) {
      if ((await line.textContent()).length < 16) continue;
      const [before, { x, y }] = [await textIn(page, name), await line.boundingBox()];
      await page.mouse.move(x + 20 + 3 * at, y + 9);
      await page.mouse.down();
      await page.mouse.move(x + 110, y + 9, { steps: 3 });
      await page.mouse.up();
      await paste(page, "PASTED");
      const [start, end] = (await textIn(page, name)).split("PASTED");
      assert.ok(before.startsWith(start) && before.endsWith(end) && start.length + end.length < before.length);
      assert.equal(start.split("\n").length, at + 1);
      await page.keyboard.press("ControlOrMeta+z");
      assert.equal(await textIn(page, name), before);
    }
  }
  assert.deepEqual(await fileNames(page), ["fill.ll", "fill.ll.out"]);
});

pageTest("whatever is dropped on the Output pane is the chosen call's output", async (page) => {
  await open(page, { "t.ll": TEST, "a.txt": "fruit\napple\n" });
  await see(page, "[data-verdict=pass]");
  await picker(page).selectOption({ index: 1 });
  for (const [name, text] of Object.entries({ "b.txt": "fruit\napple\n", "error.txt": "opt: unknown pass\n" })) {
    await drop(pane(page, "output"), { [name]: text });
    await see(page, ".file-name", name);
    await see(page, "[data-verdict=fail]");
    assert.deepEqual([await fileNames(page), await picker(page).inputValue()], [["t.ll", name], "RUN 2: B"]);
  }
});

pageTest("a guess is said, and one click changes it", async (page) => {
  await open(page, { "t.ll": TEST });
  await see(page, ".file-name", "t.ll");
  await drop(pane(page, "graph"), { "x.txt": "fruit\nbanana\nfig\n" });
  await see(page, ".remark", "Guessed to be the output of RUN 2");
  await press(page, "RUN 1: A");
  await miss(page, ".remark", "Guessed");
  assert.deepEqual(await picker(page).locator("option").allTextContents(), ["RUN 1: A", "RUN 2: B (no output)"]);

  await drop(pane(page, "graph"), { "y.txt": "fruit\nbanana\ncherry\n" });
  await see(page, ".notice", "y.txt was taken for an output");
  await press(page, "Open it as a test");
  await see(pane(page, "test"), ".file-name", "y.txt");
});

pageTest("an output follows its command, and is stale once that changes", async (page) => {
  await open(page, { "t.ll": TEST, "a.txt": "fruit\napple\n" });
  await press(page, "It is");
  await pane(page, "test").locator(".cm-line").first().click();
  await page.keyboard.press("Home");
  await page.keyboard.type("; RUN: u | FileCheck %s --check-prefix=B\n");
  await settle(page);
  assert.equal(await picker(page).inputValue(), "RUN 2: A");
  for (let step = 0; step < "; RUN: t".length; step++) await page.keyboard.press("ArrowRight");
  await page.keyboard.type(" -O2");
  await see(page, ".verdict.doubtful", "stale");
  await see(page, ".remark .command", "t -O2 -a");
});

pageTest("a log's excerpts give way to the whole texts, at the call that failed", CLIPBOARD, async (page) => {
  await open(page, { "ci.log": LOG });
  await see(page, ".remark", "the log's own verdicts");
  await pane(page, "output").locator(".title .heading").click();
  await paste(page, "fruit\napple\nbanana\n");
  await see(page, ".remark", "Open the test to check this output");
  await miss(page, "[data-verdict]");
  await pane(page, "test").locator(".cm-line", { hasText: "cherry" }).click();
  await paste(page, TEST);
  await see(page, "[data-verdict=fail]");
  assert.deepEqual([await picker(page).inputValue(), await textIn(page, "test")], ["RUN 2: B", TEST]);
});

pageTest("with a log, a test with a line added is not the version that ran", CLIPBOARD, async (page) => {
  await openExamples(page, "fill.log", "fill.ll");
  await see(page, "[data-verdict=fail]");
  await pane(page, "test").locator(".cm-content").press("ControlOrMeta+a");
  await paste(page, `; new\n${example("fill.ll")}`);
  await see(page, ".remark", "Not the version that ran");
  assert.equal((await fileNames(page))[0], "fill.ll");
});
