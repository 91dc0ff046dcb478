// What the tests of embedded views share.

import { readFileSync } from "node:fs";
import path from "node:path";
import { marked } from "marked";

import { see } from "./driving.js";
import { DIST, ROOT, serve } from "./site.js";

export const ABS = `define i32 @abs(i32 %x) {
entry:
  %neg = icmp slt i32 %x, 0
  br i1 %neg, label %flip, label %done
flip:
  %minus = sub i32 0, %x
  br label %done
done:
  %r = phi i32 [ %minus, %flip ], [ %x, %entry ]
  ret i32 %r
}
`;

export const escaped = (text) => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const embed = (attributes, ...texts) =>
  `<phi-scope ${attributes}>${texts.map((text) => `<pre>${escaped(text)}</pre>`).join("")}</phi-scope>`;

/** Shows `html` in a 700-pixel column, after the script. `files` are served too, as `serve` takes them. */
export async function visit(page, html, files = {}) {
  const head = '<!doctype html><html lang="en"><title>Host</title><script src="phiscope.js"></script>';
  const body = `${head}<main style="max-width: 700px">${html}</main>`;
  await page.goto(`${await serve(DIST, { "/host.html": { body }, ...files })}host.html`);
}

/** Scrolls to one of the page's elements, and gives it once its view is shown. */
export async function started(page, index = 0) {
  const element = page.locator("phi-scope").nth(index);
  await element.scrollIntoViewIfNeeded();
  await see(element, ".started");
  return element;
}

/** With `null`, removes the attribute. */
export const set = (element, name, value) =>
  value === null
    ? element.evaluate((it, name) => it.removeAttribute(name), name)
    : element.evaluate((it, pair) => it.setAttribute(...pair), [name, value]);

export const linesOf = (element, pane = "test") => element.locator(`[data-pane=${pane}] .cm-line`).allTextContents();

export async function themeIs(element, theme) {
  const isPainted = ([app, theme]) =>
    (getComputedStyle(app).backgroundColor === "rgb(255, 255, 255)") === (theme === "light");
  await element.page().waitForFunction(isPainted, [await element.locator(".app").elementHandle(), theme]);
}

/** The code blocks under a heading of docs/embedding.md, each with the paragraph that introduces it. */
export function snippets(heading) {
  const source = readFileSync(path.join(ROOT, "docs/embedding.md"), "utf8");
  const tokens = marked.lexer(source).filter(({ type }) => type !== "space");
  const rest = tokens.slice(tokens.findIndex(({ type, text }) => type === "heading" && text === heading) + 1);
  const section = rest.slice(
    0,
    rest.findIndex(({ type }) => type === "heading"),
  );
  const introduced = section.map((token, at) => ({ ...token, introduction: section[at - 1]?.text }));
  return introduced.filter(({ type }) => type === "code");
}
