// Text as people really bring it, text that looks like markup, and an engine that goes wrong.

import assert from "node:assert/strict";

import { breakWorker, chain, choose, downloaded, example, miss, named, open, pane, see, settle } from "./driving.js";
import { siteTests } from "./harness.js";

const pageTest = siteTests();

pageTest("however a file was saved, its graph and hits are those of the clean one", async (page) => {
  const clean = example("rotate.ll");
  const forms = {
    "clean.ll": clean,
    "crlf.ll": clean.replaceAll("\n", "\r\n"),
    "mixed.ll": clean.replaceAll(":\n", ":\r\n"),
    "bom.ll": `\ufeff${clean}`,
    "powershell.ll": Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`, "utf16le"),
    "tabs.ll": clean.replaceAll("  ", "\t"),
    indented: clean.replaceAll(/^/gm, "      "),
    "fenced.md": `Why does this phi stay?\n\n\`\`\`llvm\n${clean}\`\`\`\nThanks.\n`,
    "web.txt": clean.replaceAll(" ", "\u00a0"),
  };
  await page.getByRole("searchbox").fill('"phi i32"');
  for (const [name, body] of Object.entries(forms)) {
    await open(page, { [name]: body });
    await see(page, ".file-name", name);
    await settle(page);
    assert.deepEqual(await named(page, "data-incoming"), ["%i body", "%i entry", "%sum body", "%sum entry"], name);
    assert.deepEqual(await named(page, "data-hit-count"), ["3"], name);
  }
});

pageTest("the verdict is on the bytes, and an invisible cause is named", async (page) => {
  await open(page, { "t.ll": "; CHECK: ret void\n", "t.out": Buffer.from("\ufeffret void\r\n", "utf16le") });
  await see(page, "[data-verdict=fail]");
  await see(page, ".problem", "UTF-16");
});

pageTest("marks land on the right characters after accents, CJK and emoji", async (page) => {
  await open(page, { "t.ll": "; é漢🙂 CHECK: needle\n", "t.out": "🙂🙂 é 漢 needle 🙂\n" });
  await page.getByRole("searchbox").fill("needle");
  await pane(page, "test").locator(".mark-hit").hover();
  await see(pane(page, "output"), "[data-lit]");
  assert.deepEqual(await page.locator(".mark-hit, [data-pane=output] [data-lit]").allTextContents(), [
    "needle",
    "needle",
  ]);
});

pageTest("bitcode and a file past the limit are named, and the work stays", async (page) => {
  await open(page, { "t.bc": Buffer.from("4243c0de35140000", "hex") });
  await see(page, ".notice", "llvm-dis");
  await page.locator("body").evaluate((body) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(2 ** 26 + 1)], "huge.ll"));
    body.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
  });
  await see(page, ".notice", "64 MiB");
  await see(page, ".file-name", "count-positive.ll");
});

pageTest("markup stays text in the page and its exports, and no request is sent", async (page) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  const markup = "</script><img src=x onerror=alert(1)>'&amp;\u0001\u001b";
  const code = `define void @"${markup}"() {\n  br label %"${markup}"\n"${markup}":\n  %"${markup}" = phi i8 [ 0, %0 ]\n  ret void\n}\n`;
  await open(page, {
    [`"${markup}.ll`]: `; RUN: t ${markup} | FileCheck %s\n; CHECK: ${markup} no\n${code}`,
    "t.out": code,
  });
  await page.getByRole("searchbox").fill("line:/<img/");
  await page.locator("[data-incoming]").first().click();
  await see(page, ".caption", "<img src=x");
  await see(page, "[data-block]", "</script><img");
  await see(page, "[data-hit]", "<img src=x");
  await page.getByRole("searchbox").fill(`"${markup}`);
  await see(page, ".empty.error", "<img src=x");
  await page.getByRole("button", { name: "Share" }).click();
  assert.equal(await page.locator("phi-scope").locator("img:not(.cm-widgetBuffer), script").count(), 0);

  const svg = (await downloaded(page, () => choose(page, "Export", "SVG"))).toString();
  const foreign = (text) =>
    new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("parsererror, img, script").length;
  assert.equal(await page.evaluate(foreign, svg), 0);
  assert.ok((await downloaded(page, () => choose(page, "Export", "PNG"))).length > 1000);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith("blob:")),
    [],
  );
});

pageTest("after the worker fails, the text is kept and another worker takes over", async (page) => {
  await open(page, { "a.ll": chain(3) });
  await pane(page, "test").locator(".cm-line", { hasText: "ret void" }).click();
  await page.keyboard.press("End");
  await settle(page);
  await breakWorker(page, "trap");
  await page.keyboard.insertText("\nlate:\nunreachable");
  await see(page, ".notice", "Your text is kept");
  await page.getByRole("button", { name: "Try again" }).click();
  await see(page, '[data-block="late"]');
});

pageTest("slow work shows progress and can be cancelled; a hang ends by itself", async (page) => {
  await settle(page);
  await breakWorker(page, "silence");
  await page.getByRole("searchbox").fill("ret");
  await page.getByRole("button", { name: "Cancel" }).click();
  await see(page, ".notice", "cancelled");
  await page.getByRole("searchbox").fill("alloca");
  await see(page, '[data-hit-count="2"]');
  await miss(page, ".notice", "cancelled");

  await settle(page);
  await page.clock.install();
  await breakWorker(page, "silence");
  await page.getByRole("searchbox").fill("ret");
  await page.clock.fastForward(31_000);
  await see(page, ".notice", "no answer");
});

pageTest("a module that does not load is reported", async (page) => {
  await page.route("**/phiscope.wasm.lzma", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await see(page, "[role=alert]", "could not");
});
