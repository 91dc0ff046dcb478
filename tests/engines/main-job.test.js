// The main job in Firefox and WebKit, with real pointer and key events. Run it with `make test-engines`.
// Each test's last screen is left in target/engines/.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { DIST, ROOT, serve } from "../browser/site.js";
import { pastesDropsAndUndoes, survivesForbiddenStorage, survivesFullStorage } from "./texts.js";
import { Browser, KEYS, eventually } from "./webdriver.js";

const ENGINES = {
  firefox: ["geckodriver", { "moz:firefoxOptions": { args: ["-headless"] } }],
  webkit: ["WebKitWebDriver", {}],
};
const SCREENS = path.join(ROOT, "target/engines");

async function mainJob(browser) {
  const expect = (expected, ...what) =>
    eventually(async () => assert.deepEqual(await browser.named(...what), expected));

  await browser.post("url", { url: await serve(DIST) });
  await browser.see("[data-verdict=pass]");

  await browser.open(...["rotate.ll", "rotate.ll.out"].map((name) => path.join(ROOT, "www/examples", name)));
  await browser.see(".file-name", "rotate.ll.out");
  await browser.see("[data-verdict=pass]");

  await browser.click("input[type=search]");
  await browser.type('"phi i32"');
  await expect(["3"], "data-hit-count");

  await browser.point('[data-incoming="%i body"]');
  await expect(["body -> head"], "data-edge", "[data-lit]");
  await browser.see("[data-pane=test] [data-lit=definition]", "%step");
  await browser.point("h1");
  await expect([], "data-edge", "[data-lit]");

  await browser.click("[data-pane=test] .cm-line", "CHECK-LABEL");
  await browser.type(`${KEYS.end}${KEYS.enter}; CHECK: phi i32 absent`);
  await browser.see("[data-verdict=fail]");
  await expect(["4"], "data-hit-count");
  await browser.type(KEYS.backspace.repeat("phi i32 absent".length) + "i32");
  await browser.see("[data-verdict=pass]");

  // The graph has followed the caret to the directives.
  await browser.click(".segments button", "Input");
  await browser.click('[data-incoming="%i body"]');
  await browser.point("h1");
  await expect(["body -> head"], "data-edge", "[data-lit]");
  assert.deepEqual(await browser.all(".notice"), []);
}

const JOBS = {
  "opens, searches, points and edits": mainJob,
  "pastes, drops, undoes and shares": pastesDropsAndUndoes,
  "keeps work when storage is full": survivesFullStorage,
  "keeps work when storage is forbidden": survivesForbiddenStorage,
};

for (const [name, [driver, capabilities]] of Object.entries(ENGINES)) {
  for (const [title, job] of Object.entries(JOBS)) {
    test(`${name} ${title}`, async (context) => {
      const browser = await Browser.start(context, driver, capabilities);
      try {
        await job(browser, name);
      } finally {
        mkdirSync(SCREENS, { recursive: true });
        writeFileSync(path.join(SCREENS, `${name}-${job.name}.png`), await browser.screenshot());
      }
    });
  }
}
