// Opening, editing and searching.

import assert from "node:assert/strict";

import {
  chain,
  choose,
  example,
  miss,
  named,
  open,
  openExamples,
  pane,
  press,
  see,
  settle,
  transfer,
} from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

pageTest("the first screen is a worked example with an operand pinned", async (page) => {
  await see(page, '[data-edge="KEEP -> NEXT"][data-lit]');
  await see(page, '[data-hit-count="3"]');
  await see(page, ".caption", "when control comes from");
});

pageTest("every example opens with a graph", async (page) => {
  const titles = await page.locator('.menu:has([aria-label="Examples"]) button').allTextContents();
  assert.ok(titles.length >= 5);
  for (const title of titles) {
    await choose(page, "Examples", title);
    await settle(page);
    assert.ok((await named(page, "data-block")).length > 0, title);
    assert.equal(await page.locator(".notice").count(), 0, title);
  }
});

pageTest("text is pasted and files are dropped anywhere", async (page) => {
  await transfer(page.locator("body"), "paste", { text: chain(3) });
  await see(page, '[data-edge="b1 -> b2"]');
  const files = { "fill.ll.out": example("fill.ll.out"), "fill.ll": example("fill.ll") };
  await transfer(page.locator(".cm-content").first(), "drop", { files });
  await see(page, "[data-verdict=fail]");
  assert.deepEqual(await page.locator(".editors .file-name").allTextContents(), ["fill.ll", "fill.ll.out"]);
});

pageTest("the graph, the listing and the verdict follow typing, and undo", async (page) => {
  await pane(page, "output").getByText("%keep", { exact: true }).first().dblclick();
  await page.keyboard.type("hold");
  await see(page, "[data-verdict=fail]");
  await page.keyboard.press("ControlOrMeta+z");
  await see(page, "[data-verdict=pass]");

  await open(page, { "a.ll": chain(3) });
  await page.getByRole("searchbox").fill("extra");
  await pane(page, "test").locator(".cm-line", { hasText: "ret void" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("\nextra:\nbr label %b2");
  await see(page, '[data-edge="extra -> b2"]');
  await see(page, '[data-hit-count="1"] [data-hit="9"]');
});

pageTest(
  "hits are marked everywhere, stepped through and copied",
  { permissions: ["clipboard-read", "clipboard-write"] },
  async (page) => {
    await open(page, { "a.ll": chain(400) });
    await page.getByRole("searchbox").fill("refs:v2 OR refs:v390");
    await see(page, '[data-hit-count="2"]');
    await see(page, ".mark-hit", "v2");
    await page.keyboard.press("Shift+Enter");
    await see(page, '[data-hit="1172"][aria-current]');
    await see(page, ".mark-hit", "v390");
    await see(page, '[data-block="b390"] [data-lit]');
    await page.getByRole("button", { name: "Copy as text" }).click();
    await see(page, ".notice", "copied");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(copied, /^Lines Matching refs:v2 OR refs:v390\n\n8 +%v2 = phi.*\n1172 /);
  },
);

pageTest("a long listing holds only the rows in view", async (page) => {
  await open(page, { "a.ll": chain(2000) });
  await page.getByRole("searchbox").fill("phi");
  await see(page, '[data-hit-count="1998"]');
  await page.locator(".hits").evaluate((list) => (list.scrollTop = list.scrollHeight));
  await page.locator('[data-hit="5996"]').click();
  assert.ok((await page.locator("[data-hit]").count()) < 60);
});

pageTest("a bad query says what is wrong and where", async (page) => {
  await page.getByRole("searchbox").fill("phi AND /(/");
  await see(page, ".empty.error .fault");
  await miss(page, "[data-hit-count]");
  await see(page, "[data-block]");
});

pageTest("a text with no IR says so", async (page) => {
  await open(page, { "notes.txt": "Nothing to see." });
  await see(pane(page, "graph"), ".empty", "No function was found");
});

pageTest("a listing opens with its own query and line numbers", async (page) => {
  await openExamples(page, "preds.txt");
  await see(page, '[data-edge="scan.next.cell -> scan.cell"]');
  await see(page, '[data-hit="14"]');
  assert.equal(await page.getByRole("searchbox").inputValue(), "full:scan");
});

pageTest("after a jump, every line that is drawn gets its colours", async (page) => {
  await open(page, { "chain.ll": chain(3000) });
  await see(page, ".picture-label", "3000 blocks");
  await pane(page, "test")
    .locator(".cm-scroller")
    .evaluate((scroller) => scroller.scrollTo(0, 50_000));
  await miss(page, ".cm-line", "b5:");
  await see(page, ".cm-line .flow", "br");
  await miss(page, "[data-pane=test] .cm-line:not(:has(.flow))", "br label");
});

pageTest("an example's query does not run into one that is about to be typed", async (page) => {
  const box = page.getByRole("searchbox");
  await press(page, "Mend it");
  await see(page, ".file-name", "fill.ll");
  await settle(page);
  await box.focus();
  await page.getByRole("button", { name: "Read a test" }).dispatchEvent("click");
  await see(page, "[data-hit-count]");
  await page.keyboard.type("br");
  assert.equal(await box.inputValue(), "br");
});
