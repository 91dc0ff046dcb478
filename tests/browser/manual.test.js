// The published manual: its links, its live examples, and its accessibility.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import axe from "axe-core";

import { started, themeIs } from "./embeds.js";
import { browserTests } from "./harness.js";
import { DIST, ROOT, serve } from "./site.js";

const browserTest = browserTests();

const MANUAL = path.join(DIST, "manual");
const PAGES = readdirSync(MANUAL).filter((file) => file.endsWith(".html"));
const read = (...parts) => readFileSync(path.resolve(...parts), "utf8");

test("the index lists every page", () => {
  const files = readdirSync(path.join(ROOT, "docs")).filter((file) => file.endsWith(".md") && file !== "README.md");
  assert.deepEqual(
    files.filter((file) => !read(ROOT, "docs/README.md").includes(`](${file}) |`)),
    [],
  );
});

test("every link and image resolves", () => {
  const broken = PAGES.flatMap((page) =>
    [...read(MANUAL, page).matchAll(/<\w+ [^<>]*?(?:href|src|srcset)="(?!https?:)([^"#]*)(?:#([^"]*))?"/g)]
      .filter(([, file, id]) => {
        const target = path.join(MANUAL, file || page);
        return !existsSync(target) || (id && !read(target).includes(` id="${decodeURIComponent(id)}"`));
      })
      .map(([tag]) => `${page}: ${tag}`),
  );
  assert.deepEqual(broken, []);
});

browserTest("every live example starts without a complaint, and every page fits a phone", async (page) => {
  const url = await serve(DIST);
  for (const name of PAGES) {
    await page.setViewportSize({ width: 1300, height: 900 });
    await page.goto(`${url}manual/${name}`);
    const marks = read(MANUAL, name).match(/<!-- phi-scope (?!output )/g) ?? [];
    assert.equal(await page.locator("phi-scope").count(), marks.length, name);
    for (const index of marks.keys()) await started(page, index);
    assert.deepEqual(await page.locator(".notice, p[role=alert]").allTextContents(), [], name);
    await page.setViewportSize({ width: 360, height: 700 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
});

browserTest("it has both themes, and axe-core finds nothing in either", async (page) => {
  await page.goto(`${await serve(DIST)}manual/`);
  const view = await started(page);
  await page.evaluate(axe.source);
  for (const theme of ["light", "dark"]) {
    await themeIs(view, theme);
    const { violations } = await page.evaluate(() => window.axe.run());
    assert.deepEqual(
      violations.map(({ id, nodes }) => [id, ...nodes.map((node) => node.html)]),
      [],
    );
    await page.locator("#theme").click();
  }
});
