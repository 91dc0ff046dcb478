// Chromium, and tests whose page fails on any error.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

import { see } from "./driving.js";
import { DIST, serve } from "./site.js";

/** The browser that CHROMIUM names, else one on the PATH, else Playwright's own, fetched if need be. */
export function launch(options = {}) {
  const found = spawnSync("sh", [
    "-c",
    "command -v chromium || command -v chromium-browser || command -v google-chrome",
  ]);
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
