// The graph: the selection, moving about, comparing and exporting.

import assert from "node:assert/strict";

import { chain, choose, downloaded, miss, named, open, openExamples, pane, see, settle } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

const box = (page, name) => page.locator(`[data-block="${name}"]`).first().boundingBox();

async function openRotate(page) {
  await openExamples(page, "rotate.ll");
  await see(page, '[data-block="head"]');
  await settle(page);
}

pageTest("pointing shows, a click pins and Escape unpins", async (page) => {
  await openRotate(page);
  const operand = page.locator('[data-incoming="%i body"]');
  await operand.hover();
  await see(page, '[data-edge="body -> head"][data-lit]');
  assert.deepEqual(await named(page, "data-edge", "[data-lit]"), ["body -> head"]);
  await see(pane(page, "test"), "[data-lit=definition]", "%step");
  await page.locator("h1").hover();
  await miss(page, "[data-lit]");

  await operand.click();
  await page.locator("h1").hover();
  await settle(page);
  assert.deepEqual(await named(page, "data-edge", "[data-lit]"), ["body -> head"]);
  await page.keyboard.press("Escape");
  await miss(page, "[data-lit]");
});

pageTest("a branch in the editor lights the operands that it selects", async (page) => {
  await openRotate(page);
  await pane(page, "test").locator(".cm-line", { hasText: "br label %head" }).first().getByText("br").hover();
  await see(page, "[data-incoming][data-lit]");
  assert.deepEqual(await named(page, "data-incoming", "[data-lit]"), ["%i entry", "%sum entry"]);
});

pageTest("dragging pans, the wheel zooms about the pointer, and Fit comes back", async (page) => {
  await openRotate(page);
  const first = await box(page, "entry");
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  await page.mouse.move(first.x + 40, first.y + 30, { steps: 3 });
  await page.mouse.up();
  await page.mouse.wheel(0, -100);
  await settle(page);
  const moved = await box(page, "entry");
  assert.ok(Math.abs(moved.x - first.x - 40) < 3 && Math.abs(moved.y - first.y - 30) < 3 && moved.width > first.width);
  await page.getByRole("button", { name: "Fit" }).click();
  await settle(page);
  assert.deepEqual(await box(page, "entry"), first);
});

pageTest("an edit inside a block does not move the viewport", async (page) => {
  await open(page, { "a.ll": chain(40) });
  await pane(page, "test").locator(".cm-line", { hasText: "%v3 =" }).click();
  await page.keyboard.press("End");
  await settle(page);
  const before = await box(page, "b1");
  await page.keyboard.type("\nfence");
  await see(page, '[data-block="b3"]', "fence");
  assert.deepEqual(await box(page, "b1"), before);
});

pageTest("a large graph draws what is in view, and has a minimap, labels and a neighbourhood", async (page) => {
  await open(page, { "a.ll": chain(1200) });
  await see(page, '[data-block="b1"]');
  assert.ok((await named(page, "data-block")).length < 100);
  const map = await page.locator(".minimap").boundingBox();
  await page.mouse.click(map.x + map.width / 2, map.y + map.height / 2);
  await page.locator('[data-block="b600"]').click({ position: { x: 20, y: 8 } });
  await see(page, '[data-block="b599"][data-dominance=dominator]');
  await see(page, '[data-block="b601"][data-dominance=dominated]');
  await page.keyboard.press("n");
  await miss(page, '[data-block="b595"]');
  await see(page, '[data-block="b599"]');
  await page.keyboard.press("n");
  await see(page, '[data-block="b596"]');
  await page.keyboard.press("0");
  await see(page, '[data-block="b1"]');
  await miss(page, "[data-incoming]");
});

pageTest("the function picker turns the graph and the editor to a function", async (page) => {
  await open(page, { "a.ll": `${chain(400)}define void @last() {\nonly:\n  ret void\n}\n` });
  await page.getByLabel("Function", { exact: true }).selectOption({ index: 1 });
  await see(page, '[data-block="only"]');
  await see(page, ".cm-line", "@last");
});

pageTest("a loop collapses and expands", async (page) => {
  await openRotate(page);
  await page.getByRole("button", { name: "Collapse loops" }).click();
  await miss(page, '[data-block="body"]');
  await page.getByRole("button", { name: "Collapse loops" }).click();
  await see(page, '[data-block="body"]');
});

pageTest("two versions stand side by side, and the selection crosses", async (page) => {
  await openExamples(page, "rotate.ll", "rotate.ll.out");
  await see(page, '[data-block="head"]');
  await page.getByLabel("Compare with").selectOption("beside Actual");
  const [input, actual] = [page.locator(".picture").first(), page.locator(".picture").nth(1)];
  await see(actual, ".picture-label", "added");
  await input.locator('[data-block="exit"]').hover({ position: { x: 30, y: 8 } });
  await see(actual, '[data-block="exit"][data-lit=focus]');
});

pageTest("the graph is saved as SVG, PNG and DOT", async (page) => {
  await openRotate(page);
  const saved = (format) => downloaded(page, () => choose(page, "Export", format));
  assert.match((await saved("SVG")).toString(), /<svg[^>]*xmlns=[^]*data-block="head"/);
  assert.match((await saved("DOT")).toString(), /^digraph/);
  const png = await saved("PNG");
  assert.ok(png.subarray(1, 4).toString() === "PNG" && png.readUInt32BE(16) > 400 && png.length > 10_000);
});

pageTest("a name in the listing can be pointed at, also once an edit has moved its line", async (page) => {
  await openRotate(page);
  for (const query of ["i32", "ret", "phi"]) {
    await page.getByRole("searchbox").fill(query);
    await settle(page);
  }
  await pane(page, "test").locator(".cm-line").first().click();
  await page.keyboard.press("End");
  await page.keyboard.type("          ");
  await settle(page);
  await page.locator("[data-hit]").getByText("%step", { exact: true }).first().hover();
  await see(pane(page, "test"), "[data-lit=definition]", "%step");
  await see(page, "[data-hit] [data-run][data-lit]", "%step");
});

pageTest("the listing's arrows select hits, and an operand's edge comes into view", async (page) => {
  const call = "call void @a_function_with_a_name_that_fills_its_block(i32 1)";
  const names = ["a", "b", "c", "d"];
  const arms = names.map((name) => `${name}:\n  ${call}\n  br label %end\n`).join("");
  const cases = names.map((name, at) => `i8 ${at}, label %${name}`).join(" ");
  const operands = names.map((name, at) => `[ ${at}, %${name} ]`).join(", ");
  const body = `switch i8 %n, label %a [ ${cases} ]\n${arms}end:\n  %r = phi i8 ${operands}\n  ret i8 %r`;
  await open(page, { "wide.ll": `define i8 @wide(i8 %n) {\ntop:\n  ${body}\n}\n` });
  await see(page, "[data-block=end]");
  await page.getByRole("searchbox").fill("refs:c");
  await see(page, "[data-hit-count]");
  await page.locator(".hits").press("ArrowUp");
  await see(page, '[data-edge="c -> end"][data-lit]');
  await settle(page);
  const [edge, view] = await Promise.all(
    ['[data-edge="c -> end"]', ".viewport"].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(edge.x >= view.x && edge.x + edge.width <= view.x + view.width);
  await page.locator(".hits").press("ArrowDown");
  await see(page, '[data-edge="top -> c"][data-lit]');
});

pageTest("collapsing the loops leaves the one in the middle of the view where it was", async (page) => {
  const loop = (at) => `h${at}:\n  br label %l${at}\nl${at}:\n  br i1 %c, label %h${at}, label %h${at + 1}\n`;
  const loops = Array.from({ length: 12 }, (_, at) => loop(at)).join("");
  await open(page, { "loops.ll": `define void @f(i1 %c) {\n  br label %h0\n${loops}h12:\n  ret void\n}\n` });
  await see(page, "[data-block=h1]");
  await page.locator(".viewport").focus();
  for (let step = 0; step < 8; step++) await page.keyboard.press("Shift+ArrowDown");
  await settle(page);
  const top = async (name) => (await page.locator(`[data-block=${name}]`).boundingBox()).y;
  const middle = [3, 4, 5];
  const before = await Promise.all(middle.map((at) => Promise.all([top(`h${at}`), top(`l${at}`)])));
  await page.keyboard.press("l");
  await see(page, ".g-stack");
  await settle(page);
  const after = await Promise.all(middle.map((at) => top(`h${at}`)));
  assert.ok(
    after.some((now, at) => before[at].some((old) => Math.abs(now - old) <= 1)),
    `${before} ${after}`,
  );
});

pageTest("a PNG that must be smaller than the graph says so", async (page) => {
  await open(page, { "long.ll": chain(600) });
  await see(page, ".picture-label", "blocks");
  await see(page, ".file-name", "long.ll");
  await settle(page);
  await downloaded(page, () => choose(page, "Export", "PNG"));
  await see(page, ".notice", "No PNG can be that large");
});
