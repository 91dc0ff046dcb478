// Links and saved files: the ways in which work leaves the page and comes back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";

import {
  CLIPBOARD,
  chain,
  choose,
  downloaded,
  example,
  fileNames,
  named,
  open,
  openExamples,
  pane,
  paste,
  see,
  settle,
  transfer,
} from "./driving.js";
import { siteTests } from "./harness.js";
import { COMMAND } from "./site.js";

const pageTest = siteTests();

const folder = mkdtempSync(path.join(tmpdir(), "phiscope-"));
after(() => rmSync(folder, { recursive: true }));

/** Someone else's browser, at `address`. It goes when `page` does. */
async function receiver(page, address, options) {
  const context = await page
    .context()
    .browser()
    .newContext({ viewport: page.viewportSize(), ...options });
  page.on("close", () => void context.close().catch(() => {}));
  const other = await context.newPage();
  await other.goto(address);
  return other;
}

async function share(page) {
  await settle(page);
  await page.getByRole("button", { name: "Share" }).click();
  await see(page, ".notice", "The link is copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function saveAsHtml(page, name) {
  await settle(page);
  writeFileSync(path.join(folder, name), await downloaded(page, () => choose(page, "More", "Save as HTML")));
  return pathToFileURL(path.join(folder, name)).href;
}

pageTest("a link holds the texts, flags, query and selection, and none of it is sent", CLIPBOARD, async (page) => {
  await openExamples(page, "rotate.ll", "rotate.ll.out");
  await see(page, ".file-name", "rotate.ll.out");
  await page.getByLabel("FileCheck's flags").fill("--implicit-check-not=ret");
  await page.getByRole("searchbox").fill("defs:body");
  await page.getByRole("searchbox").press("Enter");
  await see(page, '[data-block="body"][data-lit=focus]');
  const link = await share(page);
  assert.equal(link.split("#")[0], page.url());

  const other = await receiver(page, link);
  await see(other, '[data-block="body"][data-lit=focus]');
  await see(other, "[data-verdict=fail]");
  assert.equal(await other.getByRole("searchbox").inputValue(), "defs:body");
  assert.equal(await other.getByLabel("FileCheck's flags").inputValue(), "--implicit-check-not=ret");
  assert.deepEqual(await fileNames(other), ["rotate.ll", "rotate.ll.out"]);
  const requests = await other.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  assert.deepEqual(
    requests.filter((url) => !/\/(phiscope\.(js|wasm\.lzma)|icon\.svg)$/.test(url)),
    [],
  );
});

pageTest("a link keeps the bytes that the verdict rests on", CLIPBOARD, async (page) => {
  const inUtf16 = Buffer.from("\ufeffret\n", "utf16le");
  await open(page, { "t.txt": "RUN: tool | FileCheck %s\nCHECK: ret\n", "t.out": inUtf16 });
  await see(page, "[data-verdict=fail]");
  const other = await receiver(page, await share(page));
  await see(pane(other, "output"), ".cm-line", "ret");
  await see(other, "[data-verdict=fail]");
});

pageTest("only a long link gets a warning, and it opens all the same", CLIPBOARD, async (page) => {
  await share(page);
  assert.equal(await page.locator(".notice.error").count(), 0);
  const lines = Array.from({ length: 100 }, (_, at) => `; ${createHash("sha256").update(`${at}`).digest("hex")}`);
  await open(page, { "long.ll": lines.join("\n") });
  await see(page, ".file-name", "long.ll");
  await page.getByRole("button", { name: "Share" }).click();
  await see(page, ".notice.error", /This link has \d{4} characters: too long/);
  await see(await receiver(page, await share(page)), ".cm-line", lines[0]);
});

pageTest("where copying is forbidden, the link is shown", async (page) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.getByRole("button", { name: "Share" }).click();
  assert.match(await page.getByLabel("Text to copy").inputValue(), /#work=[\w-]+$/);
});

pageTest("a cut-off, newer or inflating link says so, and the page works on", CLIPBOARD, async (page) => {
  const holding = (bytes) => `${page.url()}#work=${deflateSync(bytes).toString("base64url")}`;
  const links = {
    "is cut off or damaged": (await share(page)).slice(0, -30),
    "was made by a newer Phiscope": holding(Buffer.from([3])),
    "holds more than the limit of 64 MiB": holding(Buffer.alloc(2 ** 26 + 1, 1)),
  };
  for (const [reason, link] of Object.entries(links)) {
    const other = await receiver(page, link);
    await see(other, ".notice.error", reason);
    await see(other, "[data-verdict=pass]");
  }
});

pageTest("a link from `phiscope view` opens, when followed or pasted", async (page) => {
  writeFileSync(path.join(folder, "fill.ll"), example("fill.ll").replaceAll("\n", "\r\n"));
  const options = { input: example("fill.ll.out"), env: { PHISCOPE_URL: page.url() }, encoding: "utf8" };
  const link = execFileSync(COMMAND, ["view", path.join(folder, "fill.ll"), "-"], options);
  await transfer(page.locator(".app"), "paste", { text: link });
  for (const opened of [page, await receiver(page, link.trim())]) {
    await see(opened, "[data-verdict=fail]");
    await see(opened, "[data-block]");
    assert.deepEqual(await fileNames(opened), ["fill.ll", "stdin"]);
  }
});

pageTest("a saved file works offline whatever the text, and can be saved again", async (page) => {
  const odd = `</script></title><!-- "double" 'single' &amp; \u2028 é`;
  const name = `${odd.replaceAll("/", "")}\x07.ll`;
  const line = `${odd}\x01\x1b\0end\n`;
  const directives = `; RUN: tool | FileCheck %s\n; CHECK: ${line}`;
  await open(page, { [name]: `${directives}define void @f() {\nonly:\n  ret void\n}\n`, "f.out": line });
  await see(page, '[data-block="only"]');
  let from = page;
  for (const file of ["first.html", "second.html"]) {
    from = await receiver(page, await saveAsHtml(from, file), { offline: true });
    await see(from, '[data-block="only"]');
    await see(from, "[data-verdict=pass]");
    await see(from, ".cm-line", `</script></title><!-- "double" 'single' &amp;`);
    assert.equal((await fileNames(from))[0], name);
    assert.equal(await from.locator(".notice.error").count(), 0);
  }
});

pageTest("a saved file shows its own work, and keeps edits over a reload", async (page) => {
  const first = await saveAsHtml(page, "one.html");
  await openExamples(page, "gcd.mlir");
  await see(page, ".file-name", "gcd.mlir");
  const other = await receiver(page, await saveAsHtml(page, "two.html"));
  await pane(other, "test").locator(".cm-content").pressSequentially("// mine ");
  await other.reload();
  await see(other, ".cm-line", "// mine");
  await other.goto(first);
  await see(other, ".file-name", "count-positive.ll");
});

pageTest("a link has the sender's function, version, operand, tab and place in the text", CLIPBOARD, async (page) => {
  const twins = "define i8 @twins(i8 %n) {\ntop:\n  switch i8 %n, label %end [ i8 3, label %end ]\nend:\n";
  const text = `${chain(80)}${twins}  %r = phi i8 [ 1, %top ], [ 1, %top ]\n  ret i8 %r\n}\n`;
  const view = async (it) => {
    await settle(it);
    const operands = it.locator("[data-incoming]").evaluateAll((all) => all.map((one) => one.dataset.lit));
    const tab = it.locator(".title .tabs [aria-pressed=true]:visible").textContent();
    const lines = it.locator("[data-pane=test] .cm-line", { hasText: "%r = phi" }).count();
    return Promise.all([it.getByLabel("Function").inputValue(), named(it, "data-block"), operands, tab, lines]);
  };
  await open(page, { "two.ll": text });
  await page.getByLabel("Function").selectOption({ index: 1 });
  await page.locator("[data-incoming]").nth(1).click();
  await page.getByRole("button", { name: "Lines Matching" }).click();
  for (const function_ of [1, 0]) {
    await page.getByLabel("Function").selectOption({ index: function_ });
    const other = await receiver(page, await share(page));
    await see(other, "[data-block]");
    assert.deepEqual(await view(other), await view(page));
  }
});

pageTest("a link opens with a space in it, and one that is cut off is only refused", CLIPBOARD, async (page) => {
  await openExamples(page, "gcd.mlir");
  const link = await share(page);
  await see(await receiver(page, `${link.slice(0, -40)} ${link.slice(-40)}`), ".file-name", "gcd.mlir");
  await pane(page, "test").locator(".cm-content").press("ControlOrMeta+a");
  await paste(page, link.slice(0, -40));
  await see(page, ".notice.error", "cut off");
  assert.equal((await fileNames(page))[0], "gcd.mlir");
});

pageTest("a file is saved with the network gone, and one that is overwritten shows its new work", async (page) => {
  await page.context().setOffline(true);
  const other = await receiver(page, await saveAsHtml(page, "same.html"));
  await pane(other, "test").locator(".cm-content").pressSequentially("; mine ");
  await openExamples(page, "gcd.mlir");
  await see(page, ".file-name", "gcd.mlir");
  await saveAsHtml(page, "same.html");
  await other.reload();
  await see(other, ".file-name", "gcd.mlir");
});
