// Generated from src/api by `UPDATE_TYPES=1 cargo test --lib typescript`.

/** A basic block. */
export type Block = {
  /** The label without `%`, quotes or colon; MLIR keeps the `^`. Empty where nothing names it. */
  name: string,
  /** Where it starts or, if the text only names it, where it is first named. */
  line: number,
  /** In the terminator's order, with repeats kept. */
  successors: Array<number>,
  /** The immediate dominator; `null` for the entry and for unreachable blocks. */
  idom: number | null,
  /** How many natural loops hold the block. */
  loop_depth: number,
  /** Its phis or, in MLIR, its arguments. */
  phis: Array<Phi>,
};

/** One invocation of FileCheck. */
export type Call = {
  /** Where its RUN line starts, counted from 1. */
  line: number,
  /** Its name, in a rustc test. */
  revision: string | null,
  /** What must hold for `%if` to leave it in the command. */
  condition: string | null,
  /** The shell commands that print its input, one a line. */
  command: string,
  /** The file or the `split-file` part that has its directives, unless that is the whole test. */
  check_file: string | null,
  /** Whether `not` stands before it. */
  negated: boolean,
  /** All of its flags, in the order in which FileCheck reads them. */
  flag_groups: Array<FlagGroup>,
  /** The substitutions that are left in the command and the flags, since only lit knows them. */
  unknown: Array<string>,
  /** The `-D` flags whose values only lit knows. */
  unknown_definitions: Array<string>,
};

/** How a test's suite would check it. */
export type CallsReport = {
  /** In the order in which they run. */
  calls: Array<Call>,
  /** The test is expected to fail where any of these holds, and `*` holds everywhere. */
  xfail: Array<string>,
  /** It is run only where all of these hold. */
  requires: Array<string>,
  /** It is not run where any of these holds. */
  unsupported: Array<string>,
  /** The RUN lines and the lines of settings that could not be read, in words for the user. */
  problems: Array<string>,
};

/** One reason for which tests fail. A test may have several. */
export type Cause = {
  /** In words for the user; backticks mark code. */
  title: string,
  /** Only a mismatch can be repaired. */
  kind: FailureKind,
  /** Whether it tells only of what kind a change is, as "Numbers changed" does, so that tests may share it by chance. */
  broad: boolean,
  /** Indexes into the report's tests or failures, in order. */
  tests: Array<number>,
  /** How many of them have no other cause. */
  only_cause_in: number,
};

/** The graphs in a text. */
export type CfgReport = {
  /** In the order in which they open in the text. */
  graphs: Array<Graph>,
  /** What was not understood. */
  problems: Array<ReadingProblem>,
};

/** What several changed lines have in common. */
export type ChangeCause = {
  /** In words for the user; backticks mark code. */
  title: string,
  /** What its lines are part of. */
  subject: Subject,
  /** Such as "12 lines in 3 functions". */
  extent: string,
};

/** The way in which an output was changed. */
export type ChangeKind = "lost-line" | "opcode" | "operand" | "constant" | "flag" | "predicate" | "swapped-targets" | "target";

/** A line that differs in meaning. */
export type ChangedLine = {
  /** `null` outside a definition, and where a diff does not show which function it is in. */
  function: string | null,
  /** What became of it. */
  kind: LineChange,
  /** What it is part of. */
  subject: Subject,
  /** An index into the report's causes. */
  cause: number,
  /** An index into the report's files. */
  file: number,
  /** Its number in the old version. `null` for a line that was added. */
  old: number | null,
  /** Its number in the new version. `null` for a line that was removed. */
  new: number | null,
  /** Without the blanks around it. */
  old_text: string | null,
  /** Without the blanks around it. */
  new_text: string | null,
};

/** A directive that does not hold, or something that cannot be used. */
export type CheckError = {
  /** In words for the user; backticks mark code. */
  message: string,
  /** `null` for an error of the flags, or of a text as a whole. */
  location: Location | null,
  /** Where the search began, what the variables stood for, and the like. */
  notes: Array<Note>,
};

/** What FileCheck makes of a test and an input. */
export type CheckReport = {
  /** FileCheck's answer. */
  verdict: Verdict,
  /** Each well-formed directive, in the test's order. `--implicit-check-not` patterns are not among them. */
  directives: Array<CheckedDirective>,
  /** Why the verdict is not a pass. */
  errors: Array<CheckError>,
};

/** What became of one directive. */
export type CheckedDirective = {
  /** Its line in the test. */
  line: number,
  /** Whether it holds. */
  status: Status,
/**
 * Spans of the input: one if it matched, N for `-COUNT-N`. A failed directive has its excluded or
 * misplaced match, or the matches that a `-COUNT` did find.
 */
matches: Array<Span>,
};

/** What differs in meaning between two versions of some files. */
export type CompareReport = {
  /** Each line that differs in more than its names. Those of one function stand together. */
  changes: Array<ChangedLine>,
  /** By subject. Within one, edges that lead elsewhere come first, and then the largest. */
  causes: Array<ChangeCause>,
  /** Where a test checks less than it did. */
  weakenings: Array<Weakening>,
  /** The lines that are not the same, and are no change. */
  hidden: Array<HiddenLine>,
  /** In the order in which they were given. */
  files: Array<ComparedFile>,
  /** Sentences on how much has changed, what is hidden, and what is not known. */
  summary: Array<string>,
  /** The summary, the weakenings and the causes, to paste into a review. */
  markdown: string,
};

/** One file of a comparison. */
export type ComparedFile = {
  /** Its path. It may be empty. */
  name: string,
  /** Whether only a diff's lines of it are known. */
  has_gaps: boolean,
  /** Why it, or some of it, is not compared. */
  problem: string | null,
};

/** A test, and why it fails if it does. */
export type DiagnosedTest = {
  /** lit's name for it. */
  name: string,
  /** lit's code, such as `PASS` or `FAIL`. */
  result: string,
  /** From the folder in which lit was run, if the test lies under that. */
  path: string,
  /** The first directive that is at odds with an output, or else the RUN line that failed. */
  line: number | null,
};

/** New and changed directives, with which the test has been seen to pass. */
export type DraftReport = {
  /** Of the test, in order and apart from each other. Empty if there is nothing to add. */
  edits: Array<Edit>,
/**
 * The lines of the output that are left to a person: from `draft`, those that got no directive; from
 * `tighten`, those on which a change still goes unnoticed.
 */
left: Array<Span>,
  /** The other RUN lines of the test that read these directives. Their outputs have not been matched. */
  unchecked_calls: Array<Span>,
  /** Both of those, in words for the user. */
  notes: Array<Note>,
};

/** One replacement. */
export type Edit = {
  /** What goes; it may be empty. */
  span: Span,
  /** What takes its place. */
  text: string,
};

/** Why a test fails. */
export type ExplainReport = {
  /** FileCheck's answer, as `check` gives it. */
  verdict: Verdict,
  /** The mismatches by cause, the most telling group first. Each mismatch is in one at least. */
  groups: Array<MismatchGroup>,
  /** In the test's order. A directive that fails only because an earlier one did has none. */
  mismatches: Array<Mismatch>,
  /** False where a limit cut the list short: from some directive on, it has only FileCheck's own errors. */
  complete: boolean,
  /** FileCheck's own errors, as `check` gives them. */
  errors: Array<CheckError>,
};

/** A directive that a function's last state fails. */
export type FailingDirective = {
  /** Of the test. */
  line: number,
  /** That line. */
  text: string,
  /** The index of the pass after which it stopped matching. `null` if it is not known ever to have matched. */
  pass: number | null,
};

/** What went wrong in a test. */
export type FailureKind = "mismatch" | "refusal" | "empty-input" | "crash" | "tool-error" | "timeout" | "unexpected-pass" | "unresolved" | "unknown";

/** One reason for which a test may pass without checking what it seems to. */
export type Finding = {
  /** The name that the text was given. */
  file: string,
  /** Counted from 1. */
  line: number,
  /** The byte of that line at which `span` starts, counted from 1. */
  column: number,
  /** What is at fault. */
  span: Span,
  /** The rule's name, such as `missing-colon`. */
  rule: string,
  /** How much it matters. */
  severity: Severity,
  /** In words for the user; backticks mark code. */
  message: string,
  /** The remedy, where it is mechanical. */
  fix: Fix | null,
};

/** A change that removes a finding. */
export type Fix = {
  /** What it does, as a button would say it. */
  title: string,
  /** In order, and apart from each other. */
  edits: Array<Edit>,
  /** Whether it wakes or tightens a check, so that a test that passed may then fail. */
  may_fail_test: boolean,
};

/** The repairs of a test, and what is left to a person. */
export type FixReport = {
  /** Those of the accepted repairs: of the test, in order and apart from each other. */
  edits: Array<Edit>,
  /** Whether the edited test has been seen to pass. Never so for a log that shows only parts of the output. */
  passes: boolean,
  /** Accepted or not. Those that change what is tested come first. */
  repairs: Array<Repair>,
  /** The titles of the groups that `explain` gives, for the first call that fails. */
  causes: Array<string>,
  /** What no repair mends. */
  left: Array<Unrepaired>,
  /** The RUN lines that read a repaired directive, and whose outputs are not at hand. */
  unchecked_calls: Array<Span>,
  /** For a test whose checks a script wrote, the command that writes them afresh. */
  regenerate: string | null,
};

/** Flags that stand side by side and have one origin. */
export type FlagGroup = {
  /** One argument each. */
  flags: Array<string>,
  /** Where they come from, in words for the user. */
  origin: string,
  /** Whether they were found around the test, and not in it. */
  from_suite: boolean,
};

/** One function's way through the passes. */
export type FunctionPasses = {
  /** Without `@` or quotes. */
  name: string,
  /** Every pass that the dump shows for it, in order. */
  passes: Array<Pass>,
  /** Of what was asked to be followed. */
  history: Array<PassEvent>,
  /** The directives that its last state fails. `null` if no test was given, or none of its directives can be tried. */
  failing: Array<FailingDirective> | null,
};

/** Whether a repair can be taken without a thought. The graver is the greater. */
export type Grade = "cosmetic" | "substantive";

/** A function's body, or an MLIR region. */
export type Graph = {
  /** Without `@` or quotes. A nested region has the name of the nearest enclosing symbol. */
  name: string,
  /** Whether the file holds this IR or its directives spell it out. */
  origin: GraphOrigin,
  /** The check prefix of those directives. */
  prefix: string | null,
  /** Where it opens, counted from 1. */
  line: number,
  /** In the text's order, the entry first. Blocks are referred to by their index here. */
  blocks: Array<Block>,
  /** The blocks of each cycle that has more than one way in. */
  irreducible_cycles: Array<Array<number>>,
};

/** Where a graph comes from. */
export type GraphOrigin = "code" | "checks";

/** Why a line that is not the same is no change. */
export type HiddenKind = "renamed" | "reprinted" | "comment";

/** A line that is not the same, and is no change. */
export type HiddenLine = {
  /** Why it is no change. */
  kind: HiddenKind,
  /** An index into the report's files. */
  file: number,
  /** Its number in the old version. `null` for a line that was added. */
  old: number | null,
  /** Its number in the new version. `null` for a line that was removed. */
  new: number | null,
  /** Without the blanks around it. */
  old_text: string | null,
  /** Without the blanks around it. */
  new_text: string | null,
};

/** A line that matches. */
export type Hit = {
  /** Counted from 1. In a listing it is the number that the listing quotes. */
  line: number,
  /** The line, without its line end. */
  text: string,
  /** What the query's terms match on it, in order. */
  matches: Array<Span>,
};

/** One operand of a phi. */
export type Incoming = {
  /** `null` where the operand names no block of the graph. */
  block: number | null,
  /** As it is written. */
  value: string,
};

/** Why something is not repaired. */
export type LeftReason = "excluded" | "empty-output" | "tool-error" | "refused" | "label" | "nothing-left" | "no-edit" | "unseen" | "other-version" | "disagreement" | "limit";

/** What became of a line. */
export type LineChange = "changed" | "added" | "removed" | "moved";

/** What is suspect in a test. */
export type LintReport = {
  /** In the text's order. */
  findings: Array<Finding>,
};

/** A span of the test or of the input. */
export type Location = {
  /** Which text. */
  text: TextRole,
  /** Where in it. */
  span: Span,
  /** The byte of its line at which the span starts, counted from 1. */
  column: number,
};

/** The failures that a log records. */
export type LogReport = {
/**
 * Each run of FileCheck that failed, and each test that failed without one, in the log's order.
 * There are none in a text that is no log.
 */
failures: Array<LoggedFailure>,
  /** The causes across them, as far as the log shows, in the order of `TriageReport::causes`. */
  causes: Array<Cause>,
};

/** One run of FileCheck, as far as a log shows it. */
export type LoggedFailure = {
  /** The harness's name for the test, or else the check file's path. */
  name: string,
  /** What went wrong. */
  kind: FailureKind,
  /** The log's own line that says most about why. It may be empty. */
  message: string,
  /** The start of what a command printed that crashed or failed. */
  output: Array<string>,
  /** The check file's path, as the log has it. */
  check_file: string,
  /** FileCheck's flags or, where the log has no command, the prefixes that its messages name. */
  flags: Array<string>,
  /** The line of the RUN command that failed. */
  run_line: number | null,
  /** Which version of this failure's test was given. `null` if it is another test, or there is none. */
  test_version: TestVersion | null,
/**
 * The given test if it is the version that ran, or else the lines that the log quotes, with empty ones
 * between. Once its copies take 16 MiB, later failures have only its lines around their errors.
 */
test: string,
  /** The lines of the input that the log shows, with empty ones between. */
  input: string,
  /** The log's own verdicts, with spans of `test` and `input`. What it leaves out is skipped. */
  check: CheckReport,
  /** How each directive that failed differs from the lines that the log shows. */
  explain: ExplainReport,
};

/** One way in which a directive is at odds with the input. */
export type Mismatch = {
  /** The directive's line in the test; 0 for an `--implicit-check-not`. */
  line: number,
  /** How they are at odds. */
  kind: MismatchKind,
  /** Of the test: the pattern. */
  expected: Span | null,
  /** Of the input: the lines that were found instead. */
  found: Span | null,
  /** Of the input: the line where it is, or before which it belongs. */
  near: Span,
  /** Of the test: the tokens that differ. */
  expected_marks: Array<Span>,
  /** Of the input: the tokens that differ. */
  found_marks: Array<Span>,
  /** What else bears on it, such as where a variable was captured. */
  causes: Array<Note>,
};

/** Mismatches that have one cause. */
export type MismatchGroup = {
  /** In words for the user; backticks mark code. */
  title: string,
  /** Indexes into `ExplainReport::mismatches`. */
  mismatches: Array<number>,
};

/** How a directive and the input are at odds. */
export type MismatchKind = "changed" | "missing" | "extra" | "moved" | "excluded" | "misled";

/** A remark that belongs to an error or to a mismatch. */
export type Note = {
  /** In words for the user; backticks mark code. */
  message: string,
  /** `null` for a remark on the flags, or on a file as a whole. */
  location: Location | null,
};

/** One run of a pass on a function. */
export type Pass = {
  /** As its banner has it. */
  name: string,
  /** Of that banner. */
  line: number,
  /** What it did. */
  effect: PassEffect,
  /** How many instructions and labels it changed. */
  changes: number,
  /** Whether the dump shows only a loop. */
  is_partial: boolean,
  /** Whether the loop passes before it may have made some of these changes, outside their loops. */
  is_unsure: boolean,
};

/** What a pass did to a function. */
export type PassEffect = "first" | "unchanged" | "renamed" | "code" | "graph" | "lowered" | "deleted";

/** What a pass did to an instruction or a label. */
export type PassEvent = {
  /** An index into the passes. */
  pass: number,
  /** What became of it. */
  kind: LineChange,
  /** Its line after the pass, unless it was removed. */
  text: string | null,
};

/** The functions of a dump of passes. */
export type PassesReport = {
  /** In the order in which they first appear. */
  functions: Array<FunctionPasses>,
};

/** A value that depends on the edge by which its block was entered. */
export type Phi = {
  /** As it is written. */
  name: string,
  /** In the phi's order; in MLIR, in the order of the branches. */
  incoming: Array<Incoming>,
};

/** A place in the code that was not understood. */
export type ReadingProblem = {
  /** Counted from 1. */
  line: number,
  /** A sentence for the user. */
  message: string,
};

/** Edits that only make sense together. */
export type Repair = {
  /** Whether it changes what is tested. */
  grade: Grade,
  /** What earns it that grade, in words for the user; backticks mark code. */
  title: string,
  /** Of the test: what it replaces. */
  spans: Array<Span>,
  /** Indexes into `FixReport::causes`. */
  causes: Array<number>,
  /** Whether it is among `FixReport::edits`. */
  accepted: boolean,
};

/** The lines that a query finds. */
export type SearchReport = {
  /** The query, as it was given. */
  query: string,
  /** Each matching line once, in order. */
  hits: Array<Hit>,
};

/** How much a finding matters. */
export type Severity = "warning" | "note";

/** A range of UTF-8 bytes in a text as it was given. */
export type Span = {
  /** The line on which it starts, counted from 1. */
  line: number,
  /** The offset of its first byte. */
  start: number,
  /** The offset just past its last byte. */
  end: number,
};

/** What became of a directive. */
export type Status = "matched" | "absent" | "failed" | "skipped";

/** The changes of an output with which its test would still pass. */
export type StrengthReport = {
  /** How many changes were made and matched, one at a time. */
  tried: number,
  /** Those that the test lets through, in the order of the output's lines. */
  unnoticed: Array<UnnoticedChange>,
  /** The same changes, gathered by line or by stretch. */
  weak_spots: Array<WeakSpot>,
  /** Whether every line was tried. */
  complete: boolean,
  /** If not, the line of the output at which the budget ran out. */
  stopped_at: Span | null,
  /** Whether the test also passes on its own code, as if the tool had done nothing, though the output differs. */
  passes_untransformed: boolean,
  /** If so, the functions in which it differs. */
  transformed_functions: Array<string>,
  /** The sentences that sum it up; backticks mark code. */
  summary: Array<string>,
};

/** What a changed line is part of. */
export type Subject = "commands" | "code" | "checks";

/** How a given test stands to a failure of that test. */
export type TestVersion = "same" | "other";

/** One of the two texts that FileCheck reads. */
export type TextRole = "test" | "input";

/** The causes across the tests of a run. */
export type TriageReport = {
  /** Every test that was diagnosed. */
  tests: Array<DiagnosedTest>,
  /** Edits, then broad changes, and then the failures that are no mismatch, each with the largest first. */
  causes: Array<Cause>,
};

/** One change of the output that no directive notices. */
export type UnnoticedChange = {
  /** What was changed. */
  kind: ChangeKind,
  /** In words for the user; backticks mark code. */
  message: string,
  /** Of the output: the word, the lost line's code, or the first of the swapped targets. */
  span: Span,
  /** The change itself, as an edit of the output. */
  edit: Edit,
  /** Whether any directive matches on that line. */
  line_matched: boolean,
  /** The name of the line's function, as `cfg` gives it for the output. */
  function: string | null,
  /** The name of its block. */
  block: string | null,
  /** For a change of targets, the blocks to which the changed edges led. */
  targets: Array<string>,
};

/** A failure that is left to a person. */
export type Unrepaired = {
  /** Why. */
  reason: LeftReason,
  /** The same in words for the user; backticks mark code. */
  message: string,
  /** Of the test: the first directive that it is about or, where it is about none, the RUN line. */
  span: Span | null,
};

/** FileCheck's answer. */
export type Verdict = "pass" | "fail" | "error";

/** A line that the test matches loosely, or a stretch of one function in which it matches nothing. */
export type WeakSpot = {
  /** Of the output. */
  span: Span,
  /** Indexes into `StrengthReport::unnoticed`. */
  changes: Array<number>,
  /** In words for the user; backticks mark code. */
  message: string,
};

/** One way in which a test checks less than it did. */
export type Weakening = {
  /** The function whose checks it concerns. */
  function: string | null,
  /** In words for the user; backticks mark code. */
  message: string,
  /** An index into the report's files. */
  file: number,
  /** Its number in the old version. `null` for a line that was added. */
  old: number | null,
  /** Its number in the new version. `null` for a line that was removed. */
  new: number | null,
  /** Without the blanks around it. */
  old_text: string | null,
  /** Without the blanks around it. */
  new_text: string | null,
};
