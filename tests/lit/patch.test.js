// From a red suite to a green one by way of the page, with the real lit and a command that carries the page.
//
//     LIT=/usr/lib/llvm-22/bin/lit node --test tests/lit/patch.test.js

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { downloaded, open, pane, press, see } from "../browser/driving.js";
import { browserTests, siteTests } from "../browser/harness.js";
import { COMMAND, DIST } from "../browser/site.js";

const LIT = process.env.LIT;
const SETTINGS = `import lit.formats
config.name = "Toy"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = ${JSON.stringify(path.dirname(LIT))} + ":" + config.environment["PATH"]
`;
const stale = (code, expected) => `; RUN: opt -S -passes=instcombine %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK-NEXT: [[Y:%.*]] = ${expected}
; CHECK-NEXT: ret i32 [[Y]]
define i32 @f(i32 %x) {
  %y = ${code}
  ret i32 %y
}
`;

/** Gives a function that runs a program in the folder of a suite whose three tests fail. */
function redSuite() {
  const folder = mkdtempSync(path.join(tmpdir(), "phiscope-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  mkdirSync(path.join(folder, "t"));
  for (const [name, text] of Object.entries({
    "lit.cfg.py": SETTINGS,
    "double.ll": stale("mul i32 %x, 2", "mul i32 %x, 2"),
    "crlf.ll": stale("mul i32 %x, 4", "mul i32 %x, 4").replaceAll("\n", "\r\n"),
    "half.ll": stale("udiv i32 %x, 2", "udiv i32 %x, 2"),
  })) {
    writeFileSync(path.join(folder, "t", name), text);
  }
  const env = { ...process.env, PHISCOPE_PAGE: DIST };
  return [folder, (program, words, input) => spawnSync(program, words, { cwd: folder, env, input, encoding: "utf8" })];
}

siteTests()("a recording becomes a patch that git takes and lit then passes", async (page) => {
  const [folder, run] = redSuite();
  assert.equal(run(COMMAND, ["run", "t", "--out", "a.run"]).status, 1);
  await open(page, { "a.run": readFileSync(path.join(folder, "a.run")) });
  await see(page, ".entry", "2 tests, the only cause in 2");
  await pane(page, "list").getByRole("button", { name: "Accept", exact: true }).first().click();
  await see(page, ".list-notes", "repairs 1 cause");
  assert.doesNotMatch((await downloaded(page, () => press(page, "Download the patch"))).toString(), /half\.ll/);
  await press(page, "Accept all");
  await see(page, ".list-notes", "repairs 2 causes");
  const applied = run("git", ["apply"], await downloaded(page, () => press(page, "Download the patch")));
  assert.equal(applied.status, 0, applied.stderr);
  assert.equal(run(LIT, ["t"]).status, 0);
});

browserTests()("the HTML report and `view` open with no network", { offline: true }, async (page) => {
  const [folder, run] = redSuite();
  run(COMMAND, ["run", "t", "--out", "a.run", "--html", "report.html"]);
  const viewed = run(COMMAND, ["view", "a.run"]).stdout.trim();
  for (const file of [path.join(folder, "report.html"), viewed]) {
    await page.goto(pathToFileURL(file).href);
    await see(page, ".entry", "2 tests, the only cause in 2");
    await see(page, "[data-verdict=fail]");
  }
});
