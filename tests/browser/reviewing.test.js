// Two versions of a test, a diff, and a dump of passes.

import assert from "node:assert/strict";

import { CLIPBOARD, drop, example, fileNames, miss, pane, paste, press, see, settle, textIn } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();
const entry = (page, hasText) => pane(page, "list").locator(".entry", { hasText }).first();

pageTest("each job on the first screen has an example that opens", async (page) => {
  for (const [job, selector, text] of [
    ["Mend it", "[data-verdict=fail]"],
    ["Review a change", ".entry", "An edge leads"],
    ["Triage a suite", ".entry", "nneg"],
    ["Search a tree", ".entry", "rotate.ll"],
    ["Read a test", "[data-verdict=pass]"],
  ]) {
    await press(page, job);
    await see(page, selector, text);
  }
  await miss(page, "[data-pane=list]:not([hidden])");
  await drop(pane(page, "test"), { "fill.ll": example("fill.ll") });
  await miss(page, ".jobs");
});

pageTest("a pasted diff is reviewed, copied as Markdown, and shared", CLIPBOARD, async (page) => {
  await page.locator("h1").click();
  await paste(page, example("find.diff"));
  await see(page, ".entry", "Text became a wildcard");
  await miss(page, "[data-verdict]");
  await entry(page, "label [[HIT]]").click();
  await see(pane(page, "output"), "[data-lit], .line-lit");
  await press(page, "Copy as Markdown");
  await see(page, ".notice");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /An edge leads to or from another block/);
  await press(page, "Share");
  await see(page, ".notice", "link");
  const other = await page.context().newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await see(other, ".entry", "Text became a wildcard");
});

pageTest("two versions that are dropped together are compared, and like blocks stand level", async (page) => {
  const old = example("rotate.ll");
  const changed = old.replace("%add = add i32", "%pad = mul i32 %i, 3\n  %add = add nsw i32");
  await drop(page.locator("h1"), { "old.ll": old, "new.ll": changed });
  await see(page, ".entry", "nsw");
  await settle(page);
  const [left, right] = await Promise.all([0, 1].map((at) => page.locator("[data-block=exit]").nth(at).boundingBox()));
  assert.equal(left.y, right.y);
  await press(page, "Swap");
  await see(page, ".entry", "is gone");
  assert.equal(await textIn(page, "test"), changed);
});

pageTest("a dump is stepped through with the selection kept", async (page) => {
  await drop(page.locator("h1"), { "sum.dump": example("sum.dump") });
  await see(page, ".entry", "LICMPass");
  await pane(page, "output").locator(".cm-line", { hasText: "%twice = shl" }).getByText("%twice").click();
  await see(page, ".entry", "Moved by");
  for (let count = 0; count < 3; count++) {
    await press(page, "Next pass");
    await settle(page);
  }
  assert.deepEqual(await fileNames(page), ["after LoopRotatePass", "after LICMPass"]);
  await see(pane(page, "output"), "[data-lit]", "%twice");
  await page.reload();
  await see(page, ".file-name", "after LICMPass");
});
