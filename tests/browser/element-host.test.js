// How `<phi-scope>` lives in someone else's page.

import assert from "node:assert/strict";

import { ABS, embed, linesOf, set, snippets, started, themeIs, visit } from "./embeds.js";
import { example, see } from "./driving.js";
import { browserTests } from "./harness.js";
import { DIST, serve } from "./site.js";

const browserTest = browserTests();

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };
const SPACER = '<div style="height: 3000px"></div>';

browserTest("without JavaScript the code is a plain block", { javaScriptEnabled: false }, async (page) => {
  await visit(page, embed("", ABS));
  assert.equal(await page.locator("pre:visible").textContent(), ABS);
});

browserTest("it prints as plain code, and fills a flex row on screen", async (page) => {
  await visit(page, `<div style="display: flex">${embed("", ABS)}</div>`);
  const view = await started(page);
  assert.equal((await view.boundingBox()).width, 700);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual([await view.locator("pre").isVisible(), await view.locator(".app").isVisible()], [true, false]);
});

browserTest("without its module or its worker, it says so above the plain code", async (page) => {
  const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`;
  const cases = [
    [{ "/phiscope.wasm.lzma": { body: "not wasm" } }, "could not load its WebAssembly module"],
    [{ "/host.html": { body: `${policy}<script src="phiscope.js"></script>${embed("", ABS)}` } }, "worker-src blob:"],
  ];
  for (const [files, message] of cases) {
    await visit(page, embed("", ABS), files);
    await see(page, ".failure", message);
    assert.equal(await page.locator("pre:visible").textContent(), ABS);
  }
});

browserTest("it runs from another origin under the manual's policy", async (page) => {
  const origin = (await serve(DIST)).slice(0, -1);
  const [{ text }] = snippets("Another origin, and a Content-Security-Policy");
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (it) => window.violations.push(it.violatedDirective));
  });
  const element = embed('output-src="out" panes="test output graph problems" query="phi" editable', example("fill.ll"));
  await visit(page, "", {
    "/out": { body: example("fill.ll.out") },
    "/host.html": {
      body: `<!doctype html><script src="${origin}/phiscope.js" defer></script>${element}`,
      headers: { "content-security-policy": text.replaceAll("https://cdn.example", origin) },
    },
  });
  const view = await started(page);
  await view.locator(".place").first().click();
  await see(view, "[data-lit]");
  assert.ok((await view.locator(".full-page").getAttribute("href")).startsWith(origin));
  assert.equal(
    await view
      .locator(".cm-scroller")
      .first()
      .evaluate((it) => getComputedStyle(it).display),
    "flex",
  );
  await view.locator(".cm-line .opcode").first().dblclick();
  await page.keyboard.type("over");
  await see(view, ".cm-line", "over");
  assert.deepEqual(await page.evaluate(() => window.violations), []);
});

browserTest("it follows the page's theme, whatever switches it", { colorScheme: "dark" }, async (page) => {
  const themes = ".night { color: oklch(0.9 0.02 250) } .both { color-scheme: light dark }";
  await visit(page, `<style>${themes}</style>${embed("", ABS)}`);
  const [view, root] = [await started(page), page.locator("html")];
  await themeIs(view, "light");
  await set(root, "class", "both");
  await themeIs(view, "dark");
  await page.emulateMedia({ colorScheme: "light" });
  await themeIs(view, "light");
  await set(view, "hidden", "");
  await view.waitFor({ state: "hidden" });
  await set(root, "class", "night");
  await set(view, "hidden", null);
  await themeIs(view, "dark");
  await set(view, "theme", "light");
  await themeIs(view, "light");
});

browserTest("neither keys nor styles cross its edge", async (page) => {
  const loud = "* { font: italic 40px serif; letter-spacing: 9px; text-transform: uppercase; --paper: red }";
  await visit(page, `${embed('select="flip" editable', ABS)}<button class="app">Outside</button>`);
  const view = await started(page);
  const looksOf = (all) => all.map((it) => [it.offsetWidth, it.offsetHeight, getComputedStyle(it).background]);
  const look = () => view.locator(".app, .cm-line, .heading").evaluateAll(looksOf);
  const before = await look();
  await page.addStyleTag({ content: loud });
  assert.deepEqual(await look(), before);
  assert.equal(await page.getByText("Outside").evaluate((it) => getComputedStyle(it).display), "inline-block");
  assert.equal(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);

  await page.evaluate(() => {
    window.keys = [];
    for (const type of ["keydown", "keypress", "keyup"]) addEventListener(type, (it) => window.keys.push(it.key));
  });
  await page.getByText("Outside").press("Escape");
  await view.locator(".viewport").press("s");
  await see(view, "[data-block=flip][data-lit]");
  await view.locator(".cm-content").first().press("/");
  await see(view, ".cm-line", "/");
  assert.deepEqual(await page.evaluate(() => window.keys), ["Escape", "Escape"]);
});

browserTest("it neither scrolls the page nor keeps it from scrolling", async (page) => {
  const long = embed('select="test:300"', `${ABS}${"; more\n".repeat(300)}`);
  await visit(page, `${embed("", ABS)}<div style="height: 560px"></div>${long}${SPACER}`);
  await see(page.locator("phi-scope").last(), ".started .cm-lineNumbers", "300");
  assert.equal(await page.evaluate(() => scrollY), 0);
  for (const part of [".viewport", ".cm-content"]) {
    await page.evaluate(() => scrollTo(0, 0));
    await page.locator(part).first().hover();
    await page.mouse.wheel(0, 50);
    await page.waitForFunction(() => scrollY === 50);
  }
});

browserTest("twenty start as they come into sight, on one module and one worker", async (page) => {
  const counts = { modules: 0, workers: 0 };
  page.on("request", (request) => (counts.modules += request.url().endsWith(".lzma")));
  page.on("worker", () => counts.workers++);
  const twenty = Array.from({ length: 20 }, (_, at) => embed("", ABS.replaceAll("flip", `b${at}`)));
  await visit(page, SPACER + twenty.join(""));
  const height = () => page.evaluate(() => document.body.scrollHeight);
  const before = await height();
  assert.deepEqual(counts, { modules: 0, workers: 0 });
  await started(page);
  assert.ok((await page.locator(".frame").count()) <= 4);
  for (let at = 0; at < 20; at++) await see(await started(page, at), `[data-block=b${at}]`);
  assert.deepEqual(counts, { modules: 1, workers: 1 });
  assert.equal(await height(), before);
});

browserTest("moving it, or putting it back, keeps the reader's work", async (page) => {
  await visit(page, embed('editable select="done" panes="graph test problems"', ABS));
  const view = await started(page);
  const element = await view.elementHandle();
  await view.locator(".cm-content").first().press("Control+Home");
  await page.keyboard.type("; mine\n");
  await element.evaluate((it) => document.body.append(it));
  await view.locator("[data-block=flip]").click({ position: { x: 90, y: 6 } });
  await see(view, ".caption", /^flip/);
  await see(view, "button", "Unpin");

  await Promise.all([page.workers()[0].waitForEvent("close"), element.evaluate((it) => it.remove())]);
  await element.evaluate((it) => (it.setAttribute("query", "icmp"), document.body.append(it)));
  await see(await started(page), ".mark-hit", "icmp");
  await see(view, ".status:has(> button:text('Unpin')) .caption", /^flip/);
  assert.deepEqual(await linesOf(view), `; mine\n${ABS}`.split("\n"));
  assert.equal(await view.locator(".pane:visible").count(), 3);
});

browserTest("removing it frees what it held, at whatever stage", async (page) => {
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => (window.instance = await instantiate(...given));
  });
  await visit(page, embed("", ABS));
  await started(page);
  const cycle = (html) =>
    page.evaluate(async (html) => {
      window.removed ??= [];
      for (const frames of [0, 1, 2, 3, 4, 1000, 1000, 1000, 1000, 1000]) {
        document.body.insertAdjacentHTML("afterbegin", html);
        const element = document.body.firstElementChild;
        for (let left = frames; left > 0 && !element.shadowRoot.querySelector(".started [data-block]"); left--) {
          await new Promise(requestAnimationFrame);
        }
        element.remove();
        window.removed.push(new WeakRef(element));
      }
      return window.instance.exports.memory.buffer.byteLength;
    }, html);
  const megabyte = embed('select="flip"', ABS + `; ${"x".repeat(98)}\n`.repeat(10_000));
  const [first, second] = [await cycle(megabyte), await cycle(megabyte)];
  assert.ok(second - first < 3e6, `wasm memory grew from ${first} to ${second} bytes`);
  // CodeMirror keeps one DOM range, in whichever editor it measured last.
  await page.locator(".cm-line").first().hover();
  for (let tries = 0; await page.evaluate(() => window.removed.some((it) => it.deref())); tries++) {
    assert.ok(tries < 30, "a removed element is still reachable");
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100))));
    await page.requestGC();
  }
});

browserTest("on a phone its panes are tabs", PHONE, async (page) => {
  await visit(page, embed("", example("rotate.ll"), example("rotate.ll.out")));
  const view = await started(page);
  await view.getByRole("button", { name: "Graph", exact: true }).tap();
  await view.locator("[data-block=head]").waitFor();
  assert.ok((await view.locator(".caption").boundingBox()).width > 300);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
