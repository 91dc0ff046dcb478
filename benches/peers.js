// The command beside the native tools, whole process against whole process.

import { execFileSync } from "node:child_process";

import { COMMAND } from "../tests/browser/site.js";
import {
  call,
  largeCases,
  largeGraph,
  medians,
  megabytes,
  milliseconds,
  program,
  reportRatio,
  scratch,
  shared,
} from "./support.js";
import { moduleOf } from "./texts.js";

const race = (...commands) => medians(11, ...commands.map((command) => () => milliseconds(command)));

/** Our milliseconds and FileCheck's over a corpus, by the conformance runner's own clock. */
function raceFileCheck(corpus) {
  const words = ["--cases", shared(`conformance/${corpus}.jsonl.xz`), "--time", program("FileCheck"), "--", COMMAND];
  const printed = execFileSync(shared("conformance/filecheck"), words, { encoding: "utf8" });
  const [, theirs, ratio] = /^FileCheck +([\d.]+) s[^]*= ([\d.]+)/m.exec(printed);
  return [ratio * theirs * 1000, theirs * 1000];
}

const byRatio = (pairs) => pairs.toSorted((a, b) => a[0] / a[1] - b[0] / b[1]);

function corpus() {
  reportRatio("check, the whole corpus", raceFileCheck("filecheck"), "ms", "FileCheck", 0.5);
}

function large() {
  const runs = Array.from({ length: 5 }, () => raceFileCheck("large"));
  reportRatio("check, the large cases", byRatio(runs)[2], "ms", "FileCheck", 0.2);
  const peaks = largeCases().map((it) => {
    const [words, options] = call(it);
    return [[COMMAND, "check"], [program("FileCheck")]].map((command) => megabytes([...command, ...words], options));
  });
  reportRatio("peak memory, the worst of them", byRatio(peaks).at(-1), "MB", "FileCheck", 1);
}

function draw() {
  const graph = scratch("graph.dot", execFileSync(COMMAND, ["cfg", largeGraph(), "--dot"]));
  const theirs = milliseconds([program("dot"), "-Tsvg", graph]);
  reportRatio("cfg --svg, 1,145 blocks", [...race([COMMAND, "cfg", largeGraph(), "--svg"]), theirs], "ms", "dot", 0.01);
}

/** A module of LLVM's own tests, with its functions repeated under other names. */
function realModule(bytes) {
  const { input } = largeCases().find((it) => it.id.includes("LoopVectorize/induction.ll"));
  const functions = input.match(/^define [^]*?^}\n/gm).join("");
  const copy = (_, at) => functions.replaceAll(/^(define .*?@)/gm, `$1copy${at}.`);
  return input + Array.from({ length: Math.ceil(bytes / functions.length) }, copy).join("");
}

function read() {
  for (const [kind, text] of [
    ["vectorised loops", realModule(10e6)],
    ["short blocks", moduleOf(10e6)],
  ]) {
    const file = scratch("module.ll", text);
    const pair = race([COMMAND, "cfg", file, "--json"], [program("opt"), "-passes=verify", "-disable-output", file]);
    reportRatio(`cfg --json, 10 MB of ${kind}`, pair, "ms", "opt", 0.25);
  }
}

function search() {
  const file = scratch("module.ll", moduleOf(50e6));
  for (const [word, where] of [
    ["sum54321", "one line"],
    ["store", "one line in 30"],
  ]) {
    const pair = race([COMMAND, "search", word, file], [program("rg"), "--no-config", "-j1", "-n", "-F", word, file]);
    reportRatio(`search, 50 MB, a word on ${where}`, pair, "ms", "ripgrep", 2);
  }
}

export const sections = { corpus, large, draw, read, search };
