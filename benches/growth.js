// Time and peak memory of the command at one and ten times the size. Linear growth is a factor of ten, or
// less where starting the process counts.

import { COMMAND } from "../tests/browser/site.js";
import { medians, megabytes, milliseconds, report, rounded, scratch } from "./support.js";
import { driftOf, functionOf, loopNestOf, moduleOf, nestedIfsOf, randomEdgesOf, testOf } from "./texts.js";

const file = (size, text) => scratch(`text-${size}.ll`, text);

const pair = (size, { test, output }) => [file(size, test), `--input-file=${scratch(`output-${size}`, output)}`];

/** What is measured, the smaller size, the arguments for a size, and the exit status. */
const WORKS = [
  ["search, a word, 5 and 50 MB", 5e6, (size) => ["search", "store", file(size, moduleOf(size))]],
  ["search, refs:, 1 and 10 MB", 1e6, (size) => ["search", "refs:latch", file(size, moduleOf(size))]],
  ["reading, 1 and 10 MB of code", 1e6, (size) => ["cfg", file(size, moduleOf(size)), "--json"]],
  ["reading, a test of 10,000 and 100,000 lines", 1e4, (size) => ["cfg", file(size, testOf(size).test), "--json"]],
  ["matching, the same test", 1e4, (size) => ["check", ...pair(size, testOf(size))]],
  ["explaining, 5,000 and 50,000 -NEXT", 5e3, (size) => ["explain", ...pair(size, driftOf(size))], 1],
  ["layout, 1,000 and 10,000 blocks", 1e3, (size) => ["cfg", file(size, functionOf(size)), "--svg"]],
  ...Object.entries({ "a loop nest": loopNestOf, "nested ifs": nestedIfsOf, "random edges": randomEdgesOf }).map(
    ([name, of]) => [`layout of ${name}, 700 and 7,000 blocks`, 700, (size) => ["cfg", file(size, of(size)), "--svg"]],
  ),
];

function growth() {
  for (const [what, size, wordsFor, status] of WORKS) {
    const commands = [size, 10 * size].map((it) => [COMMAND, ...wordsFor(it)]);
    for (const [name, measure, rounds, unit] of [
      ["time", milliseconds, 5, "ms"],
      ["memory", megabytes, 1, "MB"],
    ]) {
      const [small, large] = medians(rounds, ...commands.map((command) => () => measure(command, { status })));
      report(`${what}: ${name}`, large / small, "×", { detail: `${rounded(small)} and ${rounded(large)} ${unit}` });
    }
  }
}

export const sections = { growth };
