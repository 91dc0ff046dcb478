// FileCheck in the page: calls, verdicts, problems and logs.

import assert from "node:assert/strict";

import { example, miss, open, openExamples, pane, see, settle, transfer } from "./driving.js";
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

pageTest("the marks after some edits are those of a fresh start", async (page) => {
  const marked = () =>
    page.locator(".editors :is(.cm-line, .statuses)").evaluateAll((all) =>
      all.map((it) => {
        const texts = (selector) => [...it.querySelectorAll(selector)].map((mark) => mark.textContent).join("");
        const kinds = ["expected", "found", "unchecked", "warning"].map((kind) => texts(`.mark-${kind}`));
        return [it.classList.contains("line-failed"), texts("[data-status]"), ...kinds];
      }),
    );
  await openExamples(page, "rotate.ll", "rotate.ll.out");
  await see(page, ".file-name", "rotate.ll.out");
  await see(page, "[data-verdict=pass]");
  for (const [name, line, keys] of [
    ["test", "CHECK", ["End", "Enter", ...";CHECK:", "Space", ..."fence", "Enter", ...";CHECK", "Space", "x"]],
    ["output", "phi", ["Home", "Shift+ArrowDown", "Delete"]],
    ["test", "CHECK-LABEL", ["Home", "Backspace", "Control+z", "Control+End", "Enter"]],
  ]) {
    await pane(page, name).locator(".cm-line", { hasText: line }).first().click();
    for (const key of keys) await page.keyboard.press(key);
  }
  await see(page, "[data-verdict=fail]");
  await settle(page);
  const edited = await marked();
  assert.ok(edited.some(([isFailed]) => isFailed));
  await page.reload();
  await see(page, "[data-verdict=fail]");
  await settle(page);
  assert.deepEqual(await marked(), edited);
});

pageTest("a long output that arrives in a hidden editor is drawn only where it is in view", async (page) => {
  await open(page, { "f.ll": "define void @f() {\n  ret void\n}\n" });
  await pane(page, "output").waitFor({ state: "hidden" });
  await pane(page, "output")
    .locator(".cm-content")
    .evaluate((content) => {
      globalThis.mostLines = 0;
      const count = () => (globalThis.mostLines = Math.max(globalThis.mostLines, content.childElementCount));
      new MutationObserver(count).observe(content, { childList: true });
    });
  await open(page, { "f.out": `define void @f() {\n${"  fence seq_cst\n".repeat(5000)}  ret void\n}\n` });
  await see(pane(page, "output"), ".cm-line", "fence");
  assert.ok((await page.evaluate(() => globalThis.mostLines)) < 500);
});
