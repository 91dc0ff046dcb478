// The npm package's functions. Each checks its arguments, since wasm's glue would read a wrong one as
// garbage, and gives the object that the command prints with `--json`.

import load, * as engine from "./generated/functions.js";
import type {
  CallsReport,
  CfgReport,
  CheckReport,
  CompareReport,
  DraftReport,
  ExplainReport,
  FixReport,
  LintReport,
  LogReport,
  PassesReport,
  SearchReport,
  StrengthReport,
  TriageReport,
} from "./reports.js";

export type * from "./reports.js";

/** A string stands for its UTF-8. Give a file's bytes to get the verdict that FileCheck gives on that file. */
export type Contents = string | Uint8Array;

export interface TestOptions {
  /** The test's path. The default is `-`. */
  file?: string;
  /** The texts of `lit.cfg.py` and `lit.local.cfg` files, by their paths. Those above `file` add their flags. */
  settings?: Readonly<Record<string, string>>;
}

export interface LintOptions extends TestOptions {
  /** The check prefixes, in place of those of the RUN lines. */
  prefixes?: readonly string[];
}

export interface FixOptions {
  /** The test's path. The default is `-`. */
  file?: string;
  /** Which repairs to take: all, which is the default, the cosmetic ones, or those for these indexes into `causes`. */
  accept?: "all" | "cosmetic" | readonly number[];
}

export interface LogOptions {
  /** A test that failed, for the directives that the log does not quote. */
  test?: string;
  /** That test's path, which tells its failures from others where the log quotes no line. */
  file?: string;
}

export interface TightenOptions {
  /** Lines of the output, counted from 1: each a number, or the first and the last of a range. */
  lines?: readonly (number | readonly [first: number, last: number])[];
}

export interface DraftOptions extends TightenOptions {
  /** The names of functions of the output. */
  functions?: readonly string[];
}

export interface PassesOptions {
  /** Only this function. */
  function?: string;
  /** Asks for the history of this value or block, such as `%x`, or of the line that holds this text. */
  follow?: string;
  /** A test, whose failing directives are traced to their passes. */
  test?: string;
}

/** Matches `input` against the directives in `test`, exactly as FileCheck does with these `flags`. */
export async function check(test: Contents, input: Contents, flags: readonly string[] = []): Promise<CheckReport> {
  return ask(engine.check, asBytes("test", test), asBytes("input", input), asWords("flags", flags));
}

/** Takes what `check` takes, and finds every mismatch where FileCheck stops at the first. */
export async function explain(test: Contents, input: Contents, flags: readonly string[] = []): Promise<ExplainReport> {
  return ask(engine.explain, asBytes("test", test), asBytes("input", input), asWords("flags", flags));
}

/** Repairs a failing test with the fewest edits, in its own style, and grades each. */
export async function fix(
  test: Contents,
  output: Contents,
  flags: readonly string[] = [],
  options: FixOptions = {},
): Promise<FixReport> {
  const request = [asBytes("test", test), asBytes("output", output), asWords("flags", flags)] as const;
  return ask(engine.fix, ...request, ...asFixOptions(options));
}

/** Repairs as much as a log shows in full. A log in which the test does not fail is a rejection. */
export async function fixFromLog(test: Contents, log: string, options: FixOptions = {}): Promise<FixReport> {
  return ask(engine.fixFromLog, asBytes("test", test), asText("log", log), ...asFixOptions(options));
}

/** Repairs for several calls at once. `outputs` are in the order of `calls`, with `null` where one is not at hand. */
export async function fixCalls(
  test: Contents,
  outputs: readonly (Contents | null)[],
  options: FixOptions & TestOptions = {},
): Promise<FixReport> {
  const { settings = {} } = asObject("options", options);
  const request = [asBytes("test", test), asOutputs("outputs", outputs), asFiles("settings", settings)] as const;
  return ask(engine.fixCalls, ...request, ...asFixOptions(options));
}

/** Changes `output` in small ways, and finds the changes with which `test` still passes. A failing test is a rejection. */
export async function strength(
  test: Contents,
  output: Contents,
  flags: readonly string[] = [],
): Promise<StrengthReport> {
  return ask(engine.strength, asBytes("test", test), asBytes("output", output), asWords("flags", flags));
}

/** Adds what a passing test needs to notice changes on the chosen lines. With none, ties branch targets to blocks. */
export async function tighten(
  test: Contents,
  output: Contents,
  flags: readonly string[] = [],
  options: TightenOptions = {},
): Promise<DraftReport> {
  const { lines = [] } = asObject("options", options);
  const request = [asBytes("test", test), asBytes("output", output), asWords("flags", flags)] as const;
  return ask(engine.tighten, ...request, asRanges("lines", lines));
}

/** Writes checks for the chosen functions and lines of `output`. With neither, for each function that has none. */
export async function draft(
  test: Contents,
  output: Contents,
  flags: readonly string[] = [],
  options: DraftOptions = {},
): Promise<DraftReport> {
  const { functions = [], lines = [] } = asObject("options", options);
  const request = [asBytes("test", test), asBytes("output", output), asWords("flags", flags)] as const;
  return ask(engine.draft, ...request, asWords("functions", functions), asRanges("lines", lines));
}

/** Lists and explains the failures that a log records. */
export async function log(text: string, options: LogOptions = {}): Promise<LogReport> {
  const { test = "", file = "" } = asObject("options", options);
  return ask(engine.readLog, asText("text", text), asText("file", file), asText("test", test));
}

/** Finds what differs in meaning between two versions of some code, or of a test. */
export async function compare(old: string, changed: string): Promise<CompareReport> {
  return ask(engine.compare, asText("old", old), asText("changed", changed));
}

/** The same for a unified diff. `versions` has whole files by their paths, each the old or the new version. */
export async function compareDiff(
  diff: string,
  versions: Readonly<Record<string, string>> = {},
): Promise<CompareReport> {
  return ask(engine.compareDiff, asText("diff", diff), asFiles("versions", versions));
}

/** Follows functions through what `-print-after-all` or one of its kin printed. */
export async function passes(dump: string, options: PassesOptions = {}): Promise<PassesReport> {
  const given = (name: keyof PassesOptions) => asObject("options", options)[name] && asText(name, options[name]);
  return ask(engine.passes, asText("dump", dump), given("function"), given("follow"), given("test"));
}

/** Gathers the failed tests of what `phiscope run` recorded by their causes. */
export async function triage(recording: Contents): Promise<TriageReport> {
  return ask(engine.triage, asBytes("recording", recording));
}

/** Finds the control-flow graphs of a text's code and of its directives. */
export async function cfg(text: string): Promise<CfgReport> {
  return ask(engine.cfg, asText("text", text));
}

/** Finds the lines of `text` that match `query`. A bad query is a rejection. */
export async function search(query: string, text: string): Promise<SearchReport> {
  return ask(engine.search, asText("query", query), asText("text", text));
}

/** Finds what makes a test check less than it seems to. */
export async function lint(text: string, options: LintOptions = {}): Promise<LintReport> {
  const { file = "-", prefixes = [], settings = {} } = asObject("options", options);
  const given = [asText("text", text), asText("file", file), asWords("prefixes", prefixes)] as const;
  return ask(engine.lint, ...given, asFiles("settings", settings));
}

/** Lists a test's FileCheck calls, with where each flag comes from. */
export async function calls(text: string, options: TestOptions = {}): Promise<CallsReport> {
  const { file = "-", settings = {} } = asObject("options", options);
  return ask(engine.calls, asText("text", text), asText("file", file), asFiles("settings", settings));
}

let loading: Promise<unknown> | undefined;

async function ask<Given extends unknown[], T>(request: (...given: Given) => unknown, ...given: Given): Promise<T> {
  await (loading ??= loadModule().catch((cause: unknown) => {
    loading = undefined;
    throw new Error(`Phiscope could not load its WebAssembly module: ${String(cause)}`, { cause });
  }));
  return request(...given) as T;
}

/** Node's `fs` is reached without an import, so that one file serves Node and every bundler. */
declare const process: { getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<BufferSource> } };

async function loadModule(): Promise<unknown> {
  const url = new URL("./functions.wasm", import.meta.url);
  const isOnDisk = url.protocol === "file:" && typeof process === "object";
  return load({ module_or_path: isOnDisk ? await process.getBuiltinModule("node:fs/promises").readFile(url) : url });
}

/** Unlike `instanceof`, it also knows values from another frame or from a test runner's sandbox. */
function typeName(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function wrongType(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`\`${name}\` must be ${wanted}, not ${typeName(value)}`);
}

function asText(name: string, value: unknown): string {
  if (typeof value !== "string") throw wrongType(name, "a string", value);
  return value;
}

function asBytes(name: string, value: unknown): Uint8Array {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (typeName(value) !== "Uint8Array") throw wrongType(name, "a string or a Uint8Array", value);
  return value as Uint8Array;
}

function asWords(name: string, value: unknown): string[] {
  if (!Array.isArray(value)) throw wrongType(name, "an array of strings", value);
  return Array.from(value, (word, index) => asText(`${name}[${index}]`, word));
}

function asObject<T>(name: string, value: T): T {
  if (typeName(value) !== "Object") throw wrongType(name, "an object", value);
  return value;
}

function asOutputs(name: string, value: unknown): (Uint8Array | null)[] {
  if (!Array.isArray(value)) throw wrongType(name, "an array", value);
  return Array.from(value, (output: unknown, index) => (output === null ? null : asBytes(`${name}[${index}]`, output)));
}

/** The file, whether to take only the cosmetic repairs, and the causes to take. */
function asFixOptions(options: FixOptions): [string, boolean, Uint32Array | undefined] {
  const { file = "-", accept = "all" } = asObject("options", options);
  if (accept === "all" || accept === "cosmetic") return [asText("file", file), accept === "cosmetic", undefined];
  const areIndexes = Array.isArray(accept) && accept.every((cause: number) => cause === cause >>> 0);
  if (!areIndexes) throw wrongType("accept", '"all", "cosmetic" or an array of indexes', accept);
  return [asText("file", file), false, Uint32Array.from(accept)];
}

/** Each path, and then its text. */
function asFiles(name: string, value: object): string[] {
  return Object.entries(asObject(name, value)).flatMap(([path, text]) => [path, asText(`${name}["${path}"]`, text)]);
}

/** The first and the last line of each range, in one list. */
function asRanges(name: string, value: unknown): Uint32Array {
  if (!Array.isArray(value)) throw wrongType(name, "an array", value);
  const isLine = (end: unknown): end is number => typeof end === "number" && end === end >>> 0;
  const ranges = Array.from(value, (range: unknown, index) => {
    const ends: unknown[] = Array.isArray(range) ? range : [range, range];
    if (ends.length === 2 && ends.every(isLine)) return ends;
    throw wrongType(`${name}[${index}]`, "a line's number or a pair of them", range);
  });
  return Uint32Array.from(ranges.flat());
}
