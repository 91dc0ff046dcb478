// What the tests of installing share: folders outside the checkout, and a git URL for it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../browser/site.js";

export function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), "phiscope-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Gives standard output, and throws if the exit status is not 0. */
export function run(cwd, [program, ...words], environment = {}) {
  const env = { ...process.env, ...environment };
  return execFileSync(program, words, { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** A repository that holds the checkout as it is now, committed or not. */
export function repositoryUrl() {
  const folder = scratch();
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  run(folder, [...git, "init"]);
  run(folder, [...git, `--work-tree=${ROOT}`, "add", "--all"]);
  run(folder, [...git, "commit", "--no-verify", "--message=Snapshot"]);
  return pathToFileURL(folder).href;
}
