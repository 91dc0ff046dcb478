// What the command does only on a terminal or in a shell. It needs bash, and util-linux's `script`.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { see } from "../browser/driving.js";
import { browserTests } from "../browser/harness.js";
import { COMMAND, DIST, serve } from "../browser/site.js";
import { run, scratch } from "./support.js";

const browserTest = browserTests();

/** Runs `phiscope view` on a terminal, and gives what it printed and what it handed to the browser. */
async function view(text) {
  const folder = scratch();
  writeFileSync(path.join(folder, "t.ll"), text);
  writeFileSync(path.join(folder, "browser"), '#!/bin/sh\nprintf %s "$1" > part && mv part opened\n', { mode: 0o755 });
  const environment = { COMMAND, BROWSER: "./browser", PHISCOPE_URL: await serve(DIST), TMPDIR: folder };
  const printed = run(folder, ["script", "-qec", '"$COMMAND" view t.ll', "/dev/null"], environment).trim();
  for (let tries = 0; tries < 200 && !existsSync(path.join(folder, "opened")); tries++) await setTimeout(50);
  return { printed, opened: readFileSync(path.join(folder, "opened"), "utf8") };
}

browserTest("view prints its link and opens it", async (page) => {
  const { printed, opened } = await view("; short");
  assert.equal(opened, printed);
  await page.goto(opened);
  await see(page, ".cm-line", "; short");
});

browserTest("a link that is too long for an argument goes by way of a file", async (page) => {
  const { printed, opened } = await view(`; long\n; ${randomBytes(200_000).toString("hex")}`);
  assert.equal(opened, printed);
  await page.goto(pathToFileURL(opened).href, { waitUntil: "commit" });
  await see(page, ".cm-line", "; long");
});

test("bash completes a flag", () => {
  const script = `source <("$COMMAND" completions bash)
    COMP_WORDS=(phiscope cfg --sv) COMP_CWORD=2
    _phiscope phiscope --sv cfg
    echo "$COMPREPLY"`;
  assert.equal(run(scratch(), ["bash", "-c", script], { COMMAND }), "--svg\n");
});
