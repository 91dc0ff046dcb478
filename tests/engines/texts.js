// Pasting, dropping, undoing and saving, which each browser does in its own way.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";

import { DIST, serve } from "../browser/site.js";
import { KEYS, eventually } from "./webdriver.js";

const TEST = "; RUN: t | FileCheck %s\n; CHECK: apple\n; CHECK-NOT pear\n";

const lines = (browser, pane) =>
  browser.evaluate(
    (pane) =>
      [...document.querySelector("phi-scope").shadowRoot.querySelectorAll(`[data-pane=${pane}] .cm-line`)].map(
        (line) => line.textContent,
      ),
    pane,
  );

const expectLine = (browser, pane, at, text) =>
  eventually(async () => assert.equal((await lines(browser, pane))[at], text));

/** WebDriver cannot drag from the desktop, so this makes the event itself. */
async function drop(browser, pane, name, text) {
  const send = (target, name, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const event = new DragEvent("drop", { bubbles: true, cancelable: true, composed: true });
    target.dispatchEvent(Object.defineProperty(event, "dataTransfer", { value: dataTransfer }));
  };
  await browser.evaluate(send, await browser.see(`[data-pane=${pane}] .cm-content`), name, text);
  await browser.see(`[data-pane=${pane}] .file-name`, name);
}

async function start(browser, extra) {
  await browser.post("url", { url: await serve(DIST, extra) });
  await browser.see("[data-verdict=pass]");
}

export async function pastesDropsAndUndoes(browser) {
  await start(browser);
  await drop(browser, "test", "t.ll", TEST);
  await drop(browser, "output", "error.txt", "plum apple\n");
  await browser.see("[data-verdict=pass]");

  await browser.click("[data-pane=output] .cm-line");
  await browser.type(KEYS.home);
  await browser.hold(KEYS.shift, KEYS.right.repeat(4));
  await browser.hold(KEYS.control, "c");
  for (const [pane, at, word, pasted] of [
    ["test", 1, "apple", "; CHECK: aplum"],
    ["output", 0, "apple", "plum aplum"],
  ]) {
    const before = (await lines(browser, pane))[at];
    await browser.click(`[data-pane=${pane}] .cm-line`, word);
    await browser.type(KEYS.end);
    await browser.hold(KEYS.shift, KEYS.left.repeat(4));
    await browser.hold(KEYS.control, "v");
    await expectLine(browser, pane, at, pasted);
    await browser.see("[data-verdict=fail]");
    await browser.hold(KEYS.control, "z");
    await expectLine(browser, pane, at, before);
    await browser.see("[data-verdict=pass]");
  }

  await browser.click(".fix");
  await expectLine(browser, "test", 2, "; CHECK-NOT: pear");
  await browser.hold(KEYS.control, "z");
  await expectLine(browser, "test", 2, "; CHECK-NOT pear");

  await browser.click("header button", "Share");
  await browser.see(".notice", "The link is copied");
  await drop(browser, "test", "other.ll", "; other\n");
  await browser.click("h1");
  await browser.hold(KEYS.control, "v");
  await browser.see(".file-name", "error.txt");
  await browser.post("refresh");
  await browser.see(".file-name", "error.txt");
}

async function assertKeptInTheTab(browser, cause) {
  await drop(browser, "test", "mine.ll", "; mine\n");
  await browser.see(".notice.error", cause);
  await drop(browser, "test", "other.ll", "; other\n");
  await browser.click('summary[aria-label="Recent"]');
  await browser.click(".saved > button", "mine.ll");
  await expectLine(browser, "test", 0, "; mine");
}

/** No driver can lower the quota, so the write fails as it would past that. */
export async function survivesFullStorage(browser) {
  await start(browser);
  await browser.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await assertKeptInTheTab(browser, "storage is full");
}

function forbidStorage() {
  const refuse = () => {
    throw new DOMException("", "SecurityError");
  };
  IDBFactory.prototype.open = refuse;
  for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(globalThis, name, { get: refuse });
}

/** A sandbox forbids storage. In WebKit it also stops the page's own script, so there the calls are made to fail. */
export async function survivesForbiddenStorage(browser, engine) {
  const [page, script] = ["index.html", "phiscope.js"].map((name) => readFileSync(path.join(DIST, name)));
  const sandboxed = { "/index.html": { body: page, headers: { "content-security-policy": "sandbox allow-scripts" } } };
  await start(
    browser,
    engine === "webkit" ? { "/phiscope.js": { body: `(${forbidStorage})();${script}` } } : sandboxed,
  );
  await assertKeptInTheTab(browser, "storage is forbidden");
}
