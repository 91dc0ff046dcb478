// The npm package, installed in a copy of consumer/ outside the checkout. `make package` must have run.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { example, see } from "../browser/driving.js";
import { browserTests } from "../browser/harness.js";
import { COMMAND, ROOT, serve } from "../browser/site.js";
import { repositoryUrl, run, scratch } from "./support.js";

const EXAMPLES = path.join(ROOT, "www/examples");
const browserTest = browserTests();

/** A git install builds both wasm modules. These spare it the toolchain and the optimising. */
const BUILT = {
  PHISCOPE_TOOLS: path.join(ROOT, ".tools"),
  CARGO_TARGET_DIR: path.join(ROOT, "target"),
  WASM_PROFILE: "wasm-quick",
  CARGO_INCREMENTAL: "0",
};

function install(source) {
  const project = scratch();
  cpSync(path.join(import.meta.dirname, "consumer"), project, { recursive: true });
  run(project, ["npm", "install", "--no-audit", "--prefer-offline", source], BUILT);
  return project;
}

const imported = (project) => import(pathToFileURL(path.join(project, "node.js")));

function printed(words, input) {
  return JSON.parse(spawnSync(COMMAND, [...words, "--json"], { cwd: EXAMPLES, input }).stdout);
}

const SOURCES = {
  "the tarball": () => path.join(ROOT, "pkg/phiscope.tgz"),
  "a git URL": () => `git+${repositoryUrl()}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  describe(`installed from ${name}`, () => {
    let installed;
    const project = () => (installed ??= install(source()));

    test("each function gives what the command prints", async () => {
      const { calls, cfg, check, explain, lint, search } = await imported(project());
      const [fill, output, clamp] = ["fill.ll", "fill.ll.out", "clamp.ll"].map(example);
      const flags = ["--implicit-check-not", "ret"];
      assert.deepEqual(await check(fill, output), printed(["check", "fill.ll"], output));
      assert.deepEqual(await check(fill, output, ["--frob"]), printed(["check", "fill.ll", "--frob"], output));
      assert.deepEqual(await explain(fill, output, flags), printed(["explain", "fill.ll", ...flags], output));
      assert.deepEqual(await cfg(fill), printed(["cfg", "fill.ll"]));
      assert.deepEqual(await search("phi", `\ufeffé ${fill}`), printed(["search", "phi", "-"], `\ufeffé ${fill}`));
      assert.deepEqual(await lint(clamp), printed(["lint", "-"], clamp));
      const named = await lint(clamp, { file: "clamp.ll", prefixes: ["FAST"] });
      assert.deepEqual(named, printed(["lint", "clamp.ll", "--check-prefix=FAST"]));
      assert.deepEqual(await calls(clamp), printed(["calls", "-"], clamp));
      const settings = { "t/lit.cfg.py": "config.environment['FILECHECK_OPTS'] = '-v'" };
      const [call] = (await calls(clamp, { file: "t/x/clamp.ll", settings })).calls;
      assert.deepEqual(call.flag_groups[0], { flags: ["-v"], origin: "lit.cfg.py:1", from_suite: true });
    });

    test("so do those that measure a test, write checks and read a log", async () => {
      const { draft, log, strength, tighten } = await imported(project());
      const [fill, rotate, output] = ["fill.ll", "rotate.ll", "rotate.ll.out"].map(example);
      assert.deepEqual(await strength(rotate, output), printed(["strength", "rotate.ll"], output));
      assert.deepEqual(await tighten(rotate, output), printed(["tighten", "rotate.ll"], output));
      const drafted = await draft(rotate, output, [], { lines: [2, [4, 6]] });
      assert.deepEqual(drafted, printed(["draft", "rotate.ll", "--lines=2,4-6"], output));
      const failed = "FAIL: Toy :: fill.ll (1 of 1)\n";
      assert.deepEqual(await log(failed, { test: fill, file: "fill.ll" }), printed(["log", "-", "fill.ll"], failed));
    });

    test("a test is repaired from an output, from a log, or for several calls", async () => {
      const { fix, fixCalls, fixFromLog } = await imported(project());
      const [fill, drifted] = [example("fill.ll"), example("fill.ll.out").replaceAll("phi ", "phi fast ")];
      assert.deepEqual(await fix(fill, drifted, [], { file: "fill.ll" }), printed(["fix", "fill.ll"], drifted));
      const shared = "RUN: a | FileCheck %s\nRUN: b | FileCheck %s\nCHECK: ret i8 0\n";
      const { edits, unchecked_calls } = await fixCalls(shared, ["ret i8 1\n", null]);
      assert.deepEqual([edits[0].text.trim(), unchecked_calls[0].line], ["1", 2]);
      assert.deepEqual((await fix(shared, "ret i8 1\n", [], { accept: "cosmetic" })).edits, []);
      await assert.rejects(fixFromLog(shared, "all is well"), { name: "Error", message: /no failure/ });
      await assert.rejects(fix(shared, "", [], { accept: "some" }), { name: "TypeError" });
    });

    test("a diff, a dump and a recording give what the command prints", async () => {
      const { compare, compareDiff, passes, triage } = await imported(project());
      assert.deepEqual(await compareDiff(example("find.diff")), printed(["compare", "find.diff"]));
      const followed = await passes(example("sum.dump"), { follow: "%twice" });
      assert.deepEqual(followed, printed(["passes", "sum.dump", "--follow", "%twice"]));
      assert.deepEqual(await triage(example("upgrade.run")), printed(["triage", "upgrade.run"]));
      assert.equal((await compare(example("fill.ll"), example("fill.ll").replace("mul", "add"))).changes[0].new, 9);
    });

    test("bytes are matched as they are", async () => {
      const { check } = await imported(project());
      const latin1 = (text) => Buffer.from(text, "latin1");
      const [directive, ...inputs] = ["CHECK: caf\xe9", "un caf\xe9", "un caf\xe8"].map(latin1);
      assert.deepEqual((await check(directive, inputs[0])).directives[0].matches, [{ line: 1, start: 3, end: 7 }]);
      assert.equal((await check(directive, new Uint8Array(inputs[1]))).verdict, "fail");
    });

    test("what cannot be used is a rejection that names it, and does no harm", async () => {
      const { cfg, check, explain, lint, search } = await imported(project());
      const typeError = (message) => ({ name: "TypeError", message });
      await assert.rejects(check("CHECK: a"), typeError("`input` must be a string or a Uint8Array, not Undefined"));
      await assert.rejects(check("CHECK: a", "a", "-v"), typeError("`flags` must be an array of strings, not String"));
      await assert.rejects(explain("CHECK: a", "a", ["-v", 1]), typeError("`flags[1]` must be a string, not Number"));
      await assert.rejects(cfg(Buffer.from("ret")), typeError("`text` must be a string, not Uint8Array"));
      await assert.rejects(lint("", ["CHECK"]), typeError("`options` must be an object, not Array"));
      await assert.rejects(search("(phi", ""), { name: "Error", message: /of the query/ });
      await assert.rejects(cfg(" ".repeat(2 ** 26 + 1)), { name: "Error", message: /limit of 64 MiB/ });
      assert.equal((await check("CHECK: a", "a")).verdict, "pass");
    });

    test("its types hold under both of TypeScript's resolutions", () => {
      const tsc = [path.join(ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--skipDefaultLibCheck"];
      assert.equal(run(project(), [...tsc, "main.ts", "--module", "nodenext"]), "");
      assert.equal(run(project(), [...tsc, "main.ts", "--module", "preserve"]), "");
    });

    browserTest("the functions and the element work in a Vite build, from a sub-folder", async (page) => {
      run(project(), ["npx", "vite", "build", "--base", "./"]);
      await page.goto(`${await serve(project())}dist/`);
      await see(page, "output", "pass entry,again");
      await see(page, '[data-edge="again -> again"]');
      assert.match(await page.getByRole("link", { name: "Open in Phiscope" }).getAttribute("href"), /\/full\//);
    });

    browserTest("the classic script works from the package's folder", async (page) => {
      const html = readFileSync(path.join(project(), "index.html"), "utf8");
      const body = html.replace('type="module" src="main.ts"', 'src="node_modules/phiscope/dist/phiscope.js"');
      await page.goto(await serve(project(), { "/index.html": { body } }));
      await see(page, '[data-edge="again -> again"]');
    });
  });
}
