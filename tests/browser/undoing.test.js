// No answer outlives its question, and whatever the page replaces can be got back.

import assert from "node:assert/strict";

import {
  CLIPBOARD,
  breakWorker,
  choose,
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

const RUN = "; RUN: t | FileCheck %s\n";
const SLIPS = `${RUN}; CHECK: a\n; CHECK-NOT b\n; CHECK-NOT c\n`;

const typeIn = (page, name, text) => pane(page, name).locator(".cm-content").pressSequentially(text);

for (const [what, act] of Object.entries({
  "an edit": (page) => typeIn(page, "test", "x"),
  "an opening": (page) => openExamples(page, "fill.ll", "fill.ll.out"),
})) {
  pageTest(`cancelling ${what} leaves no earlier answer on screen`, async (page) => {
    await settle(page);
    await breakWorker(page, "silence");
    await act(page);
    await miss(page, "[data-verdict]");
    await press(page, "Cancel");
    await see(page, ".verdict", "Not checked");
    assert.equal(await page.locator("[data-block], [data-hit], [data-status]").count(), 0);
    await press(page, "Try again");
    await see(page, what === "an edit" ? "[data-verdict=pass]" : "[data-verdict=fail]");
    await see(page, "[data-block]");
  });
}

pageTest("a double click applies one fix, and Ctrl+Z takes back that fix alone", async (page) => {
  await open(page, { "t.ll": SLIPS, "t.ll.out": "a\n" });
  await see(page, ".fix");
  await typeIn(page, "output", "x");
  await page.getByLabel("FileCheck's flags").pressSequentially("--ignore-case");
  await settle(page);
  await page.locator(".fix").first().dblclick({ delay: 120 });
  await settle(page);
  assert.equal(await textIn(page, "test"), SLIPS.replace("NOT b", "NOT: b"));
  await page.keyboard.press("ControlOrMeta+z");
  const texts = [textIn(page, "test"), textIn(page, "output"), page.getByLabel("FileCheck's flags").inputValue()];
  assert.deepEqual(await Promise.all(texts), [SLIPS, "xa\n", "--ignore-case"]);
});

pageTest("a fix out of view scrolls to its change", async (page) => {
  await open(page, { "t.ll": `${RUN}; CHECK: a\n${"\n".repeat(400)}; CHECK-NOT far\n` });
  await page.locator(".fix").click();
  await see(page, ".cm-line", "CHECK-NOT: far");
});

pageTest("an output's history outlasts another call, and a reload", async (page) => {
  await open(page, { "t.ll": `${RUN}${RUN}; CHECK: a\n`, "t.ll.out": "a\n" });
  await see(page, "[data-verdict=pass]");
  await typeIn(page, "output", "typed ");
  await page.getByLabel("FileCheck call").selectOption({ index: 1 });
  await miss(page, ".cm-line", "typed");
  await page.reload();
  await page.getByLabel("FileCheck call").selectOption({ index: 0 });
  await see(page, ".cm-line", "typed");
  await pane(page, "output").locator(".cm-content").press("ControlOrMeta+z");
  assert.equal(await textIn(page, "output"), "a\n");
});

pageTest("an unrelated test over an edited one is new work, and the old comes back", CLIPBOARD, async (page) => {
  await openExamples(page, "fill.ll", "fill.ll.out");
  await see(page, "[data-verdict=fail]");
  await typeIn(page, "test", "; mine\n");
  const ways = [() => page.keyboard.press("ControlOrMeta+z"), () => press(page, "Undo")];
  ways.push(() => page.reload().then(() => choose(page, "Recent", /^fill\.ll/)));
  for (const back of ways) {
    await pane(page, "test").locator(".cm-content").press("ControlOrMeta+a");
    await paste(page, `${RUN}; CHECK: @fill\ndefine void @fill() {\n  unreachable\n}\n`);
    assert.deepEqual(await fileNames(page), ["", ""]);
    await back();
    await see(page, ".cm-line", "; mine");
    assert.deepEqual(await fileNames(page), ["fill.ll", "fill.ll.out"]);
  }
});

pageTest("typed flags come back after Reset", async (page) => {
  await page.getByLabel("FileCheck's flags").fill("--check-prefix=OTHER");
  await see(page, "option", "RUN 1: OTHER");
  await press(page, "Reset");
  await see(page, "[data-verdict=pass]");
  await press(page, "Undo");
  await see(page, "option", "RUN 1: OTHER");
  assert.equal(await page.getByLabel("FileCheck's flags").inputValue(), "--check-prefix=OTHER");
});
