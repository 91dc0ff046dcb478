// Accepting repairs, and seeing and adding to what a test really checks.

import assert from "node:assert/strict";

import { choose, downloaded, example, miss, open, openExamples, pane, press, see, settle, textIn } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

const OUTPUT = "define i8 @f(i8 %x) {\n  %y = add nsw i8 %x, 1\n  ret i8 %y\n}\ndefine i8 @g() {\n  ret i8 2\n}\n";
const WEAK = "; RUN: t | FileCheck %s\n; CHECK-LABEL: @f(\n; CHECK-NEXT: add\n";

async function accept(page) {
  await page.getByRole("dialog").getByRole("button", { name: "Accept" }).click();
  await miss(page, "dialog[open]");
  await settle(page);
}

pageTest("a repair is shown first, can be declined, and is one step to undo", async (page) => {
  await openExamples(page, "fill.ll", "fill.ll.out");
  await page.getByRole("button", { name: "Accept…" }).first().click();
  await see(page, ".diff .found");
  await page.keyboard.press("Escape");
  await miss(page, "dialog[open]");
  assert.equal(await textIn(page, "test"), example("fill.ll"));

  await press(page, "Accept all…");
  await accept(page);
  await see(page, "[data-verdict=pass]");
  assert.match(
    (await downloaded(page, () => choose(page, "More", "Save the test"))).toString(),
    /shl i32 \[\[BASE]], 1/,
  );
  await page.keyboard.press("ControlOrMeta+z");
  await see(page, "[data-verdict=fail]");
  assert.equal(await textIn(page, "test"), example("fill.ll"));
});

pageTest("strength marks what goes unnoticed, and follows the checks that are added", async (page) => {
  await open(page, { "t.ll": WEAK, "t.ll.out": OUTPUT });
  await see(page, "[data-verdict=pass]");
  await press(page, "Strength");
  await see(page, ".mark-unnoticed", "nsw");
  await see(page, ".g-row.g-unnoticed");
  await page.getByRole("button", { name: "Tighten…" }).first().click();
  await accept(page);
  await see(page, ".mark-unnoticed", "ret");
  await miss(page, ".mark-unnoticed", "nsw");

  await pane(page, "output").locator(".cm-line", { hasText: "ret i8 %y" }).click({ clickCount: 3 });
  await press(page, "Check the selected lines…");
  await accept(page);
  await press(page, "Check unchecked functions…");
  await accept(page);
  await miss(page, ".mark-unnoticed");
  assert.match(await textIn(page, "test"), /add nsw[^]*ret i8 [^2][^]*@g[^]*ret i8 2/);
  await see(page, "[data-verdict=pass]");
});
