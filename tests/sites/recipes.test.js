// Follows each recipe of docs/embedding.md, snippet by snippet, on a small site that knows nothing of
// Phiscope; builds it with the real generator, and drives it. `make test-sites` installs those.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { linesOf, snippets, started, themeIs } from "../browser/embeds.js";
import { see } from "../browser/driving.js";
import { browserTests } from "../browser/harness.js";
import { ROOT, serve } from "../browser/site.js";

const browserTest = browserTests();

const SYSTEMS = {
  mdBook: {
    pages: "src",
    build: "mdbook build --dest-dir out",
    async goDark(page) {
      await page.getByRole("button", { name: "Change theme" }).click();
      await page.getByRole("menuitem", { name: "Coal" }).click();
    },
  },
  Sphinx: {
    pages: ".",
    build: "sphinx-build --quiet --fail-on-warning . out",
    goDark: (page) => page.locator(".theme-toggle:visible").click(),
    async check(page, url) {
      await page.goto(`${url}contents.html`);
      await see(await started(page), "[data-block=entry][data-lit]");
    },
  },
  MkDocs: {
    pages: "docs",
    build: "mkdocs build --quiet --strict --site-dir out",
    goDark: (page) => page.getByTitle("Go dark").click(),
    isInstant: true,
  },
};

/** The sites stay in target/sites/, to be looked at. */
async function publish(name, { pages, build }) {
  const site = path.join(ROOT, "target/sites", name);
  const url = `${await serve(site)}out/`;
  const tools = ["mdbook", "sites"].map((tool) => path.join(ROOT, ".tools", tool, "bin"));
  const env = { ...process.env, PATH: [...tools, process.env.PATH].join(":"), PHISCOPE: ROOT, SITE_URL: url };
  rmSync(site, { recursive: true, force: true });
  cpSync(path.join(import.meta.dirname, name.toLowerCase()), site, { recursive: true });
  cpSync(path.join(import.meta.dirname, "loops.md"), path.join(site, pages, "guide/loops.md"));
  writeFileSync(path.join(site, pages, "index.md"), `# Start\n\n${snippets("Marked code blocks")[0].text}\n`);
  for (const { lang, text, introduction } of snippets(name)) {
    if (lang === "sh") {
      execSync(text, { cwd: site, env });
    } else {
      const file = path.join(site, lang === "rst" ? "contents.rst" : /^Add to `(.+?)`/.exec(introduction)[1]);
      mkdirSync(path.dirname(file), { recursive: true });
      appendFileSync(file, `\n${text}\n`);
    }
  }
  execSync(build, { cwd: site, env, stdio: "pipe" });
  return url;
}

for (const [name, system] of Object.entries(SYSTEMS)) {
  browserTest(`the recipe for ${name} works`, async (page) => {
    const url = await publish(name, system);
    // These sites are heavy, and a busy machine is slow to load them.
    page.context().setDefaultTimeout(90_000);
    await page.route(
      (address) => !address.href.startsWith(url),
      (route) => route.abort(),
    );
    await page.goto(url);
    const first = await started(page);
    await see(first, "[data-verdict=pass]");
    await see(first, "[aria-pressed=true]", "Expected");

    // Each of these keys is one of the site's shortcuts.
    await first.locator(".viewport").focus();
    for (const key of ["s", "/", "?", "Escape", "n", "n", "ArrowRight"]) await page.keyboard.press(key);
    await first.locator(".cm-line", { hasText: "= shl" }).first().click();
    await page.keyboard.press("End");
    await page.keyboard.type("s/");
    await see(first, "[data-verdict=fail]");
    assert.equal(page.url(), url);

    await themeIs(first, "light");
    await system.goDark(page);
    await themeIs(first, "dark");

    await page.evaluate(() => (window.isFirstLoad = true));
    await page.locator("a:visible", { hasText: "Loops" }).first().click();
    await see(page, "h1", "Loops");
    const second = await started(page);
    await see(second, '[data-edge="^bb0 -> ^loop"][data-lit]');
    assert.equal((await linesOf(second))[0], "func.func @down(%n: index, %m: memref<?xf32>) {");
    await themeIs(second, "dark");
    assert.equal(await page.locator("phi-scope").count(), 1);
    assert.ok(await page.locator("pre", { hasText: "plain" }).isVisible());
    assert.equal(await page.evaluate(() => window.isFirstLoad), system.isInstant);

    const [full] = await Promise.all([page.waitForEvent("popup"), second.getByText("Open in Phiscope").click()]);
    await see(full, '.page [data-edge="^bb0 -> ^loop"][data-lit]');
    await full.close();

    await page.goBack();
    await see(page, "phi-scope [data-verdict]");
    await system.check?.(page, url);
  });
}
