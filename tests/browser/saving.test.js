// The work that the page keeps in the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";

import { choose, miss, open, openExamples, pane, see, settle } from "./driving.js";
import { siteTests } from "./harness.js";
import { COMMAND, DIST, serve } from "./site.js";

const pageTest = siteTests();

const firstLine = (page) => pane(page, "test").locator(".cm-line").first().textContent();

async function write(page, name, text) {
  await open(page, { [name]: text });
  await see(page, ".file-name", name);
  await settle(page);
}

async function type(page, text) {
  await pane(page, "test").locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

async function reload(page) {
  await page.reload();
  await see(page, ".file-name", /./);
}

/** Opening the menu also saves whatever was waiting to be. */
async function assertRecent(page, titles) {
  await page.locator('summary[aria-label="Recent"]').click();
  await page
    .locator(".saved")
    .nth(titles.length - 1)
    .waitFor();
  await page.locator(".saved").nth(titles.length).waitFor({ state: "detached" });
  assert.deepEqual((await page.locator(".saved > button:first-child").allTextContents()).sort(), titles);
  await page.keyboard.press("Escape");
}

async function recall(page, title) {
  await choose(page, "Recent", title);
  await see(page, ".file-name", title);
}

pageTest("a reload brings back the work, to the last key, and makes no copy of it", async (page) => {
  await openExamples(page, "fill.ll", "fill.ll.out");
  await see(page, "[data-verdict=fail]");
  await page.getByRole("searchbox").fill("store");
  await settle(page);
  for (const word of ["one", "two", "three"]) {
    await pane(page, "test").locator(".cm-content").press("ControlOrMeta+Home");
    await page.keyboard.insertText(`; ${word}\n`);
    await reload(page);
    assert.equal(await firstLine(page), `; ${word}`);
  }
  await see(page, "[data-verdict=fail]");
  assert.equal(await page.getByRole("searchbox").inputValue(), "store");
  await assertRecent(page, ["fill.ll"]);
});

pageTest("an example or a link puts the work under Recent, where it can be deleted", async (page) => {
  await write(page, "mine.ll", "; mine");
  await type(page, " edited");
  await choose(page, "Examples", "MLIR block arguments");
  await see(page, ".notice", "kept under Recent");
  await recall(page, "mine.ll");
  await type(page, " twice");

  const site = page.url();
  await page.goto(execFileSync(COMMAND, ["view", "-", "--base-url", site], { input: "; linked", encoding: "utf8" }));
  await see(page, ".cm-line", "; linked");
  assert.equal(page.url(), site);
  await type(page, " and edited");
  await reload(page);
  assert.equal(await firstLine(page), "; linked and edited");

  await recall(page, "mine.ll");
  await recall(page, "mine.ll");
  assert.equal(await firstLine(page), "; mine edited twice");
  await assertRecent(page, ["mine.ll", "stdin"]);
  await choose(page, "Recent", "Delete stdin");
  await miss(page, ".saved", "stdin");
  await reload(page);
  await assertRecent(page, ["mine.ll"]);
});

pageTest("a new tab opens the latest work, and two tabs never overwrite each other", async (page) => {
  await write(page, "both.ll", "; from");
  await assertRecent(page, ["both.ll"]);
  const second = await page.context().newPage();
  await second.goto(`${page.url()}index.html`);
  await see(second, ".cm-line", "; from");
  await type(second, " the second");
  await assertRecent(second, ["both.ll", "both.ll"]);
  await type(page, " the first");
  await reload(page);
  await reload(second);
  assert.deepEqual([await firstLine(page), await firstLine(second)], ["; from the first", "; from the second"]);
});

pageTest("each tab keeps its own example", async (page) => {
  const second = await page.context().newPage();
  await second.goto(page.url());
  await choose(page, "Examples", "MLIR block arguments");
  await see(page, ".file-name", "gcd.mlir");
  await reload(page);
  await reload(second);
  await reload(page);
  await see(page, ".file-name", "gcd.mlir");
  await see(second, ".file-name", "count-positive.ll");
});

async function assertKeptInTheTab(page, cause) {
  await write(page, "big.ll", `; mine\n; ${randomBytes(200_000).toString("hex")}`);
  await see(page, ".notice.error", cause);
  await choose(page, "Examples", "MLIR block arguments");
  await see(page, ".file-name", "gcd.mlir");
  await recall(page, "big.ll");
  assert.equal(await firstLine(page), "; mine");
  await assertRecent(page, ["big.ll"]);
}

pageTest("full storage says so, and takes the work once there is room", async (page) => {
  const origin = new URL(await serve(DIST)).origin;
  const browser = await page.context().newCDPSession(page);
  const setQuota = (quotaSize) => browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
  await setQuota(50_000);
  await page.goto(origin);
  await assertKeptInTheTab(page, "storage is full");

  await write(page, "small.ll", "; small");
  await assertRecent(page, ["big.ll", "small.ll"]);
  await recall(page, "big.ll");
  await setQuota(50_000_000);
  await choose(page, "Recent", "Delete small.ll");
  await miss(page, ".saved", "small.ll");
  await reload(page);
  await assertRecent(page, ["big.ll"]);
});

pageTest("forbidden storage says so once there is something to lose", async (page) => {
  const headers = { "content-security-policy": "sandbox allow-scripts" };
  await page.goto(await serve(DIST, { "/index.html": { body: readFileSync(path.join(DIST, "index.html")), headers } }));
  await see(page, "[data-verdict=pass]");
  await page.locator('summary[aria-label="Recent"]').click();
  await settle(page);
  assert.equal(await page.locator(".notice").count(), 0);
  await page.keyboard.press("Escape");
  await assertKeptInTheTab(page, "storage is forbidden");
});

pageTest("work of over a megabyte comes back whole", async (page) => {
  await write(page, "large.ll", `${"; a line of padding\n".repeat(60_000)}; the last`);
  await assertRecent(page, ["large.ll"]);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await see(second, ".file-name", "large.ll");
  await second.getByRole("searchbox").fill("last");
  await see(second, '[data-hit="60001"]', "; the last");
});

async function secondTab(page) {
  const second = await page.context().newPage();
  await second.goto(page.url());
  await see(second, ".file-name", /./);
  return second;
}

pageTest("open work cannot be deleted from any tab, and deleted work comes back", async (page) => {
  await write(page, "old.ll", "; old");
  await write(page, "open.ll", "; open");
  await assertRecent(page, ["old.ll", "open.ll"]);
  const second = await secondTab(page);
  await recall(second, "old.ll");
  for (const [name, where] of [
    ["open.ll", "open here"],
    ["old.ll", "open in another tab"],
  ]) {
    await choose(page, "Recent", `Delete ${name}`);
    await see(page, ".notice.error", where);
    await page.keyboard.press("Escape");
  }
  await second.close();
  await choose(page, "Recent", "Delete old.ll");
  await miss(page, ".saved", "old.ll");
  await reload(page);
  await choose(page, "Recent", "Bring back old.ll");
  await see(page, ".saved", "old.ll");
});

pageTest("an untouched tab adds no row, and never makes its stale copy the latest", async (page) => {
  await write(page, "a.ll", "; first");
  await assertRecent(page, ["a.ll"]);
  const second = await secondTab(page);
  await assertRecent(second, ["a.ll"]);
  await type(page, " and more");
  await assertRecent(page, ["a.ll"]);
  await reload(second);
  const [context, site] = [page.context(), page.url()];
  await page.close({ runBeforeUnload: true });
  await settle(second);
  await second.close({ runBeforeUnload: true });
  const third = await context.newPage();
  await third.goto(site);
  await see(third, ".cm-line", "; first and more");
});

pageTest("visits to one link make one row, and rows of one name can be told apart", async (page) => {
  const link = execFileSync(COMMAND, ["view", "-", "--base-url", page.url()], { input: "; linked", encoding: "utf8" });
  for (const line of ["; one", "; two"]) {
    await page.goto(link);
    await see(page, ".cm-line", "; linked");
    await write(page, "a.ll", line);
  }
  await assertRecent(page, ["a.ll", "a.ll", "stdin"]);
  await page.locator('summary[aria-label="Recent"]').click();
  for (const line of ["; one", "; two"]) await see(page, ".saved .hint", line);
});
