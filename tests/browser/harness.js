// What every browser test uses: a static server, Chromium, and a page that fails on any error.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const ROOT = path.join(import.meta.dirname, "../..");
export const DIST = path.join(ROOT, "dist");
export const COMMAND = process.env.PHISCOPE ?? path.join(ROOT, "target/release/phiscope");

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves `folder` on a free port, and `extra` ({ path: { body, headers } }) before it. */
export async function serve(folder, extra = {}) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = decodeURIComponent(pathname).replace(/\/$/, "/index.html");
    const file = path.join(folder, name);
    const body = extra[name]?.body ?? (statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : null);
    const headers = { "content-type": TYPES[path.extname(name)] ?? "text/plain", "access-control-allow-origin": "*" };
    response.writeHead(body === null ? 404 : 200, { ...headers, ...extra[name]?.headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/`;
}

/** The browser that CHROMIUM names, else one on the PATH, else Playwright's own, fetched if need be. */
export function launch(options = {}) {
  const found = spawnSync("sh", ["-c", "command -v chromium || command -v chromium-browser || command -v google-chrome"]);
  const executablePath = process.env.CHROMIUM ?? (found.stdout.toString().trim() || undefined);
  if (!executablePath && !existsSync(chromium.executablePath())) {
    execFileSync("npx", ["playwright-core", "install", "--with-deps", "chromium"], { stdio: "inherit" });
  }
  return chromium.launch({ executablePath, ...options });
}

/** Gives `browserTest(name, [options], body)`, whose body has a blank page of its own. */
export function browserTests() {
  const browser = launch();
  after(async () => (await browser).close());
  return (name, ...rest) => {
    const [body, options] = rest.reverse();
    test(name, async () => {
      const context = await (await browser).newContext({ viewport: { width: 1500, height: 900 }, ...options });
      context.setDefaultTimeout(Number(process.env.TEST_TIMEOUT_MS ?? 20_000));
      const errors = [];
      context.on("weberror", (error) => errors.push(error.error()));
      try {
        await body(await context.newPage());
        assert.deepEqual(errors, []);
      } finally {
        await context.close();
      }
    });
  };
}

export const example = (name) => readFileSync(path.join(ROOT, "www/examples", name), "utf8");

/** Opens files, given as { name: text or bytes }, as the Open button does. */
export function open(page, files) {
  const given = Object.entries(files).map(([name, body]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(body) }));
  return page.locator("input[type=file]").first().setInputFiles(given);
}

export const openExamples = (page, ...names) => open(page, Object.fromEntries(names.map((name) => [name, example(name)])));

export const see = (scope, selector, hasText) => scope.locator(selector, { hasText }).first().waitFor({ state: "attached" });

export const miss = (scope, selector, hasText) => scope.locator(selector, { hasText }).first().waitFor({ state: "detached" });

export const pane = (scope, name) => scope.locator(`[data-pane=${name}]`);

/** Like `browserTests`, but the page starts at the built site, with its first example drawn. */
export function siteTests() {
  const [browserTest, site] = [browserTests(), serve(DIST)];
  return (name, ...rest) => {
    const [body, options = {}] = rest.reverse();
    browserTest(name, options, async (page) => {
      await page.goto(await site);
      await see(page, "[data-verdict=pass]");
      await body(page);
    });
  };
}

/** Waits until the worker has answered everything, and the answer is drawn. */
export async function settle(page) {
  const frame = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  do await frame();
  while (await page.locator(".app.busy").count());
  await frame();
}

/** The values of an attribute on all the elements that have it and match `filter`, sorted. */
export async function named(scope, attribute, filter = "") {
  const values = scope.locator(`[${attribute}]${filter}`).evaluateAll((all, name) => all.map((it) => it.getAttribute(name)), attribute);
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

/** A function that is a chain of `count` blocks, each with a phi. */
export function chain(count) {
  const block = (at) => `b${at}:\n  %v${at} = phi i32 [ ${at}, %b${at - 1} ]\n  br label %b${at + 1}\n`;
  const blocks = Array.from({ length: count - 2 }, (_, at) => block(at + 1)).join("");
  return `define void @chain() {\nb0:\n  br label %b1\n${blocks}b${count - 1}:\n  ret void\n}\n`;
}
