// What the sections share: where the peers and the shared material are, timing a process, and printing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { ROOT } from "../tests/browser/site.js";

const SHARED = path.resolve(ROOT, process.env.SHARED ?? "../shared");
const LLVM_BIN = process.env.LLVM_BIN ?? "/usr/lib/llvm-22/bin";

/** The Debian package of each program that a section needs. */
const PACKAGES = {
  FileCheck: "llvm-22-tools",
  opt: "llvm-22",
  dot: "graphviz",
  rg: "ripgrep",
  time: "time",
  xz: "xz-utils",
};

const folder = mkdtempSync(path.join(tmpdir(), "phiscope-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export class Missing extends Error {}

export function program(name) {
  const folders = [LLVM_BIN, ...process.env.PATH.split(path.delimiter)];
  const found = folders.map((it) => path.join(it, name)).find(existsSync);
  if (!found) throw new Missing(`${name} is neither in LLVM_BIN nor on the PATH. Debian has it in ${PACKAGES[name]}.`);
  return found;
}

export function shared(name) {
  const file = path.join(SHARED, name);
  if (!existsSync(file)) throw new Missing(`${file} is not there. Set SHARED to the folder of the shared material.`);
  return file;
}

/** The test whose one function has 1,145 blocks. */
export const largeGraph = () => shared("samples/tests/2008-04-11-PHIofImpDef.ll");

export const largeCases = () => casesOf("large");

export function casesOf(corpus) {
  const options = { encoding: "utf8", maxBuffer: 1 << 30 };
  const lines = execFileSync(program("xz"), ["-dc", shared(`conformance/${corpus}.jsonl.xz`)], options);
  return lines
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function scratch(name, text) {
  const file = path.join(folder, name);
  writeFileSync(file, text);
  return file;
}

/** Node takes longer to start a process than many of these run for, so a shell holds the clock. */
const TIMED = 'start=$EPOCHREALTIME; "$@" &>"$0"; echo $? $((${EPOCHREALTIME/[.,]} - ${start/[.,]}))';

/** The wall time of a whole process. It prints to a file, since some programs stop early for /dev/null. */
export function milliseconds(command, { input = "", status = 0 } = {}) {
  const stdin = openSync(scratch("piped", input));
  const printed = execFileSync("bash", ["-c", TIMED, scratch("printed", ""), ...command], { stdio: [stdin] });
  closeSync(stdin);
  const [given, microseconds] = printed.toString().split(" ").map(Number);
  assert.equal(given, status, `${command.join(" ")} gave the status ${given}`);
  return microseconds / 1000;
}

/** The peak resident size of a process. */
export function megabytes(command, options) {
  const file = path.join(folder, "peak");
  milliseconds([program("time"), "--quiet", "--format=%M", `--output=${file}`, ...command], options);
  return (Number(readFileSync(file, "utf8")) * 1024) / 1e6;
}

/** The arguments and options that run a corpus's case, for FileCheck and `phiscope check` alike. */
export function call({ check, input, args, stdin, status }) {
  const words = [scratch("check", check), ...args];
  if (stdin) return [words, { input, status }];
  return [[...words, `--input-file=${scratch("input", input)}`], { status }];
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** The median of each measure. They take turns, so that a change in the machine's load falls on all. */
export function medians(rounds, ...measures) {
  const rows = Array.from({ length: rounds }, () => measures.map((measure) => measure()));
  return measures.map((_, at) =>
    quantile(
      rows.map((row) => row[at]),
      0.5,
    ),
  );
}

export const rounded = (value) => (value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3))));

export function report(what, value, unit, { limit, detail } = {}) {
  const target = limit === undefined ? "" : `${value <= limit ? "within" : "MISSES"} ${limit}`;
  const figure = `${rounded(value).padStart(8)} ${unit.padEnd(3)}`;
  console.log(`  ${what.padEnd(62)}${figure} ${target.padEnd(13)}${detail ?? ""}`.trimEnd());
}

export function reportRatio(what, [ours, theirs], unit, peer, limit) {
  report(what, ours / theirs, "×", { limit, detail: `${rounded(ours)} ${unit}; ${peer} ${rounded(theirs)} ${unit}` });
}
