// FileCheck in the page: calls, verdicts, problems and logs.

import assert from "node:assert/strict";

import { example, miss, open, openExamples, pane, see, transfer } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

pageTest("each call has its command, its flags and its own output", async (page) => {
  const test =
    "; RUN: opt -S %s | FileCheck %s\n; RUN: %frob %s | FileCheck %s --check-prefix=B\n; CHECK: one\n; B: two\n";
  const output = pane(page, "output");
  await open(page, { "my test.ll": test });
  await see(output, ".command", "opt -S 'my test.ll'");
  await output.getByRole("textbox", { name: "Output" }).fill("ONE");
  await see(page, "[data-verdict=fail]");
  await page.getByLabel("FileCheck's flags").fill("--ignore-case");
  await see(page, "[data-verdict=pass]");
  await see(page, ".line-dimmed", "B: two");

  await page.getByLabel("FileCheck call").selectOption({ index: 1 });
  await see(output, ".remark", "%frob");
  await miss(page, "[data-verdict]");
  assert.equal(await page.getByLabel("FileCheck's flags").inputValue(), "--check-prefix=B");
  await page.getByLabel("FileCheck call").selectOption({ index: 0 });
  await see(output, ".cm-line", "ONE");
  await see(page, "[data-verdict=pass]");
});

pageTest("a directive scrolls the output to its match, and back", async (page) => {
  const filler = "filler\n".repeat(3000);
  await open(page, { "t.ll": `; CHECK: first\n${filler}; CHECK: last\n`, "t.out": `first\nlast\n${filler}` });
  await pane(page, "output").getByText("last").click();
  await see(pane(page, "test"), "[data-lit=focus]", "CHECK: last");
  await see(pane(page, "test"), "[data-status=matched]");
});

pageTest("a failure is explained, and F8 steps through its mismatches", async (page) => {
  await openExamples(page, "fill.ll", "fill.ll.out");
  await see(page, "[data-verdict=fail]");
  assert.match(await page.locator(".problem").first().textContent(), /mul became shl.*changes what is tested/);
  assert.match(await page.locator(".problem").nth(1).textContent(), /[Tt]yped pointers.*ptr.*3 places/);
  await page.keyboard.press("F8");
  await see(page, ".caption", "on line 7 failed");
  await see(page, ".line-searched");
  await see(page, ".place[data-lit]");
  await page.keyboard.press("F8");
  await see(page, ".caption", "on line 8 was skipped");
  await page.locator(".place", { hasText: "shl" }).click();
  await see(pane(page, "output"), "[data-lit=focus]", "shl");
});

pageTest("one click applies a warning's fix", async (page) => {
  await openExamples(page, "clamp.ll", "clamp.ll.out");
  await page.locator(".problem", { hasText: "missing-colon" }).locator(".fix").click();
  await miss(page, ".problem", "missing-colon");
  await see(page, ".cm-line", /CHECK-NEXT: +br i1/);
});

pageTest("a log of several failures gives a list, and shows gaps as unknown", async (page) => {
  const failure = (name) =>
    `******************** TEST 'Suite :: ${name}' FAILED ********************\n${example("fill.log").replaceAll("fill.ll", name)}`;
  await transfer(page.locator(".cm-content").last(), "paste", { text: failure("a.ll") + failure("b.ll") });
  await see(page, "[data-verdict=fail]", "1 error in the log");
  await see(pane(page, "output"), '.unknown-lines[data-text^="lines 1 to 5"]');
  await page.getByLabel("Failed test").selectOption("Suite :: b.ll");
  await see(pane(page, "test"), ".file-name", "b.ll");
  assert.equal(await page.locator(".problem").count(), 1);
});
