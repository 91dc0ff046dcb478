// What a test does to the page, and how it waits for the result.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { ROOT } from "./site.js";

export const example = (name) => readFileSync(path.join(ROOT, "www/examples", name), "utf8");

/** Opens files, given as { name: text or bytes }, as the Open button does. */
export function open(page, files) {
  const given = Object.entries(files).map(([name, body]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(body),
  }));
  return page.locator("input[type=file]").first().setInputFiles(given);
}

export const openExamples = (page, ...names) =>
  open(page, Object.fromEntries(names.map((name) => [name, example(name)])));

export const see = (scope, selector, hasText) =>
  scope.locator(selector, { hasText }).first().waitFor({ state: "attached" });

export const miss = (scope, selector, hasText) =>
  scope.locator(selector, { hasText }).first().waitFor({ state: "detached" });

export const pane = (scope, name) => scope.locator(`[data-pane=${name}]`);

/** Waits until the worker has answered everything, and the answer is drawn. */
export async function settle(page) {
  const frame = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  do await frame();
  while (await page.locator(".app.busy").count());
  await frame();
}

/** The values of an attribute on all the elements that have it and match `filter`, sorted. */
export async function named(scope, attribute, filter = "") {
  const values = scope
    .locator(`[${attribute}]${filter}`)
    .evaluateAll((all, name) => all.map((it) => it.getAttribute(name)), attribute);
  return (await values).sort();
}

/** Chooses an item of the menu with this name. */
export async function choose(page, menu, item) {
  await page.locator(`summary[aria-label="${menu}"]`).click();
  await page.locator(".menu[open]").getByRole("button", { name: item }).first().click();
}

/** The bytes of the file that `act` downloads. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return readFileSync(await download.path());
}

/** Sends a paste or a drop to `target`, with text and with files given as { name: text }. */
export function transfer(target, type, { text, files = {} }) {
  const send = (element, { type, text, files }) => {
    const data = new DataTransfer();
    if (text) data.setData("text/plain", text);
    for (const [name, body] of Object.entries(files)) data.items.add(new File([body], name));
    const options = { bubbles: true, cancelable: true, composed: true, clipboardData: data, dataTransfer: data };
    element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, options) : new DragEvent(type, options));
  };
  return target.evaluate(send, { type, text, files });
}

export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** With the keys, wherever the focus is. The page needs `CLIPBOARD`. */
export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
  await settle(page);
}

const dropped = mkdtempSync(path.join(tmpdir(), "phiscope-"));
process.on("exit", () => rmSync(dropped, { recursive: true }));

/** Drags files, given as { name: text }, from the desktop onto the middle of `target`. Of a path, its folder. */
export async function drop(target, given) {
  const folder = mkdtempSync(path.join(dropped, "drop-"));
  for (const [name, text] of Object.entries(given)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  await dropPaths(target, [...new Set(Object.keys(given).map((name) => path.join(folder, name.split("/")[0])))]);
}

export async function dropPaths(target, files) {
  const page = target.page();
  const [box, browser] = [await target.boundingBox(), await page.context().newCDPSession(page)];
  const drag = {
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    data: { items: [], files, dragOperationsMask: 1 },
  };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
}

/** The text of an editor that is short enough to be drawn whole. */
export const textIn = async (page, name) => (await pane(page, name).locator(".cm-line").allTextContents()).join("\n");

export const fileNames = (page) => page.locator(".editors .file-name").allTextContents();

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** A function that is a chain of `count` blocks, each with a phi. */
export function chain(count) {
  const block = (at) => `b${at}:\n  %v${at} = phi i32 [ ${at}, %b${at - 1} ]\n  br label %b${at + 1}\n`;
  const blocks = Array.from({ length: count - 2 }, (_, at) => block(at + 1)).join("");
  return `define void @chain() {\nb0:\n  br label %b1\n${blocks}b${count - 1}:\n  ret void\n}\n`;
}

/** Makes the running worker do `fault` in place of answering. */
export function breakWorker(page, fault) {
  const replace = (fault) => {
    const faults = { trap: () => postMessage({ failure: "RuntimeError: unreachable" }), silence: () => {} };
    self.onmessage = faults[fault];
  };
  return page.workers().at(-1).evaluate(replace, fault);
}
