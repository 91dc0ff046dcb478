// The keyboard, screen readers and a phone.

import assert from "node:assert/strict";
import axe from "axe-core";

import { choose, openExamples, pane, see, settle } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();
const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

async function violations(page) {
  await settle(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 4).map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`),
  );
}

for (const colorScheme of ["light", "dark"]) {
  pageTest(`axe-core finds nothing in any example, ${colorScheme}`, { colorScheme }, async (page) => {
    const found = [];
    for (const title of await page.locator('.menu:has([aria-label="Examples"]) button').allTextContents()) {
      await choose(page, "Examples", title);
      await page.keyboard.press("F8");
      found.push(...(await violations(page)));
    }
    await page.keyboard.press("?");
    assert.deepEqual([...found, ...(await violations(page))], []);
  });
}

pageTest("search, panes and the graph work from the keyboard", async (page) => {
  await openExamples(page, "rotate.ll");
  await see(page, '[data-block="head"]');
  await page.keyboard.press("/");
  await page.keyboard.type("defs:body");
  await page.keyboard.press("Enter");
  await see(page, '[data-block="body"][data-lit=focus]');
  await page.keyboard.press("Alt+3");
  await see(page, ".viewport:focus");
  await page.keyboard.press("ArrowDown");
  await see(page, '[data-edge="body -> head"][data-lit=focus]');
  await see(page, "[role=status]", "back edge");
  await page.keyboard.press("ArrowDown");
  await see(page, '[data-block="head"][data-lit=focus]');
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
});

pageTest("blocks and edges have accessible names", async (page) => {
  const names = await page.locator("[data-block], [data-edge]").evaluateAll((all) => all.map((it) => it.ariaLabel));
  assert.equal(names.length, 11);
  assert.deepEqual(
    names.filter((name) => !/ENTRY|LOOP|KEEP|NEXT|EXIT/.test(name)),
    [],
  );
});

pageTest("on a phone the panes are tabs, a tap pins and two fingers zoom", PHONE, async (page) => {
  assert.deepEqual(await violations(page), []);
  assert.ok(!(await pane(page, "graph").isVisible()));
  await page.getByRole("button", { name: "Graph", exact: true }).tap();
  await page.locator('[data-incoming="[[I:%.*]] ENTRY"]').tap();
  await see(page, '[data-edge="ENTRY -> LOOP"][data-lit=related]');

  const width = async () => (await page.locator('[data-block="KEEP"]').boundingBox()).width;
  const [before, browser] = [await width(), await page.context().newCDPSession(page)];
  const touch = (type, ...places) =>
    browser.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((x) => ({ x, y: 400 })) });
  await touch("touchStart", 160, 200);
  await touch("touchMove", 140, 220);
  await touch("touchEnd");
  await settle(page);
  assert.ok((await width()) > before * 1.5);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

pageTest("the focus goes back to a menu's button, and the caret goes to a hit", async (page) => {
  await choose(page, "Examples", "What a pass changed");
  await see(page, 'summary[aria-label="Examples"]:focus');
  await page.getByRole("searchbox").fill("defs:body");
  await page.keyboard.press("Enter");
  await see(page, "[data-hit][aria-current]");
  await page.keyboard.press("Alt+1");
  await see(page, ".cm-content:focus");
  await page.keyboard.type("x");
  await see(page, ".cm-line", "xbody:");
});

pageTest("at 320 pixels the current tab is in view", { viewport: { width: 320, height: 640 } }, async (page) => {
  for (const key of ["Alt+5", "Alt+1"]) {
    await page.keyboard.press(key);
    await settle(page);
    const { x, width } = await page.locator(".regions [aria-pressed=true]").boundingBox();
    assert.ok(x >= -1 && x + width <= 321, key);
  }
});
