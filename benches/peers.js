// The command beside the native tools, whole process against whole process.

import { execFileSync } from "node:child_process";

import { COMMAND } from "../tests/browser/harness.js";
import { call, cases, largeGraph, medians, megabytes, milliseconds, program, reportRatio, scratch, sum } from "./support.js";
import { moduleOf } from "./texts.js";

/** For each case, our figure and FileCheck's. */
function raceFileCheck(corpus, rounds, measure) {
  const commands = [[COMMAND, "check"], [program("FileCheck")]];
  return cases(corpus).map((it) => {
    const [words, options] = call(it);
    return medians(rounds, ...commands.map((command) => () => measure([...command, ...words], options)));
  });
}

const totals = (pairs) => [0, 1].map((side) => sum(pairs.map((pair) => pair[side])));

const race = (...commands) => medians(11, ...commands.map((command) => () => milliseconds(command)));

function corpus() {
  const pairs = raceFileCheck("filecheck", 1, milliseconds);
  reportRatio(`check, ${pairs.length} cases`, totals(pairs), "ms", "FileCheck", 0.5);
}

function large() {
  const pairs = raceFileCheck("large", 5, milliseconds);
  reportRatio(`check, ${pairs.length} large cases`, totals(pairs), "ms", "FileCheck", 0.33);
  const [worst] = raceFileCheck("large", 1, megabytes).sort((a, b) => b[0] / b[1] - a[0] / a[1]);
  reportRatio("peak memory, the worst of them", worst, "MB", "FileCheck", 1);
}

function draw() {
  const graph = scratch("graph.dot", execFileSync(COMMAND, ["cfg", largeGraph(), "--dot"]));
  const theirs = milliseconds([program("dot"), "-Tsvg", graph]);
  reportRatio("cfg --svg, 1,145 blocks", [...race([COMMAND, "cfg", largeGraph(), "--svg"]), theirs], "ms", "dot", 0.01);
}

function read() {
  const file = scratch("module.ll", moduleOf(10e6));
  const pair = race([COMMAND, "cfg", file, "--json"], [program("opt"), "-passes=verify", "-disable-output", file]);
  reportRatio("cfg --json, 10 MB", pair, "ms", "opt", 0.25);
}

function search() {
  const file = scratch("module.ll", moduleOf(50e6));
  for (const [word, where] of [["sum54321", "one line"], ["store", "one line in 30"]]) {
    const pair = race([COMMAND, "search", word, file], [program("rg"), "--no-config", "-j1", "-n", "-F", word, file]);
    reportRatio(`search, 50 MB, a word on ${where}`, pair, "ms", "ripgrep", 2);
  }
}

export const sections = { corpus, large, draw, read, search };
