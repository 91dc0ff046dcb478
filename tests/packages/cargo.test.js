// `cargo install`, as someone who has only Rust does it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../browser/site.js";
import { repositoryUrl, run, scratch } from "./support.js";

/** Both installs share their dependencies, and neither is optimised: it is the packaging that is tested. */
const TARGET = path.join(ROOT, "target/installed");

function assertInstalls(...source) {
  const root = scratch();
  run(root, ["cargo", "install", "--locked", "--debug", "--root", root, "--target-dir", TARGET, ...source]);
  assert.deepEqual(readdirSync(path.join(root, "bin")), ["phiscope"]);
  const drawing = run(path.join(ROOT, "www/examples"), [path.join(root, "bin/phiscope"), "cfg", "--svg", "rotate.ll"]);
  assert.match(drawing, /data-edge="body -> head"/);
  assert.deepEqual(
    readdirSync(path.join(TARGET, "debug/deps")).filter((name) => /wasm|leptos|ts_rs/.test(name)),
    [],
  );
}

test("the command installs from a git URL", () => assertInstalls("--git", repositoryUrl(), "phiscope"));

test("the command installs from what `cargo package` writes", () => {
  const folder = scratch();
  run(ROOT, ["cargo", "package", "--locked", "--allow-dirty", "--no-verify", "--target-dir", folder]);
  const crate = readdirSync(path.join(folder, "package")).find((name) => name.endsWith(".crate"));
  run(folder, ["tar", "xzf", path.join("package", crate)]);
  assertInstalls("--path", path.join(folder, path.basename(crate, ".crate")));
});

test("the command that `make install` builds carries the page", () => {
  const root = scratch();
  const flags = `INSTALL_FLAGS=--debug --root ${root} --target-dir ${TARGET}`;
  run(ROOT, ["make", "--assume-old=dist", "install", flags]);
  const file = run(path.join(ROOT, "www/examples"), [path.join(root, "bin/phiscope"), "view", "find.diff"]).trim();
  assert.match(readFileSync(file, "utf8"), /<phi-scope page="#work=[^]*data-wasm="data:application\/x-lzma/);
  rmSync(file);
});
