//! The words by which FileCheck's errors are told from those of other tools, in LLVM 14 to 23.

/// What follows the directive's name where it does not hold.
const MISMATCHES: [&str; 5] = [
    "expected string not found in input",
    "excluded string found in input",
    "is not on the line after the previous match",
    "is not on the same line as the previous match",
    "is on the same line as previous match",
];
/// How the errors start that matching finds in a pattern. The last is all that a dump says of one.
const PATTERN_ERRORS: [&str; 4] = [
    "undefined variable: ",
    "unable to substitute ",
    "unable to represent numeric value",
    "match failed for invalid pattern",
];
/// Parts of the errors with which FileCheck refuses a directive.
const REFUSALS: [&str; 12] = [
    "empty check string",
    "' without previous '",
    "with variable definition or use",
    "invalid regex: ",
    "start of regex string with no end",
    "misspelled directive '",
    "unsupported -NOT combo",
    "invalid count in -COUNT",
    "Invalid substitution block",
    "invalid name in string variable",
    "for regex variable",
    "Can't back-reference more than",
];
/// The same for what is inside `[[ ]]`. An assembler or a compiler could print any of these.
const SUBSTITUTION_REFUSALS: [&str; 13] = [
    "variable",
    "expression",
    "format",
    "operand",
    "unexpected whitespace",
    "unexpected function call",
    "undefined function",
    "missing argument",
    " arguments but ",
    "unsupported operation",
    "alternate form",
    "matching constraint",
    "overflow error",
];
/// How the lines start with which FileCheck refuses a whole run.
const RUN_REFUSALS: [&str; 9] = [
    "<check-file> not specified",
    "error: no check strings found with prefix",
    "error: supplied check prefix must",
    "error: supplied comment prefix must",
    "Could not open check file '",
    "Could not open input file '",
    "Missing equal sign in command-line definition '",
    "Missing variable name in command-line definition '",
    "FileCheck: Unknown command line argument '",
];
const PYTHON_UNDEFINED: &str = " referenced before assignment";
const EMPTY_INPUT: &str = "' is empty.";

pub fn is_mismatch(message: &str) -> bool {
    let unnamed = message.split_once(": ").map_or(message, |(_, rest)| rest);
    MISMATCHES.iter().any(|mismatch| unnamed.starts_with(mismatch))
}

/// Whether a log's error says that a pattern could not be filled in, so that nothing was searched for.
pub fn is_pattern_error(message: &str) -> bool {
    PATTERN_ERRORS.iter().any(|start| message.starts_with(start)) || message.ends_with(PYTHON_UNDEFINED)
}

/// The variable of which a log's error says that nothing has defined it.
pub fn undefined_variable(message: &str) -> Option<&str> {
    let of_python = || message.strip_suffix(PYTHON_UNDEFINED)?.rsplit(' ').next();
    message.strip_prefix(PATTERN_ERRORS[0]).or_else(of_python)
}

pub fn is_refusal(message: &str, is_in_substitution: bool) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| message.contains(part));
    has_any(&REFUSALS) || (is_in_substitution && has_any(&SUBSTITUTION_REFUSALS))
}

/// The message of a line that refuses a run, and has no place in a file.
pub fn run_refusal(line: &str) -> Option<&str> {
    let named = line.strip_prefix("FileCheck error: ").or(line.strip_prefix("filecheck error: "));
    let unnamed = || RUN_REFUSALS.iter().any(|start| line.starts_with(start)).then_some(line);
    let named = named.filter(|message| is_empty_input(message) || message.starts_with("No check strings found"));
    named.or_else(unnamed).map(|message| message.trim_start_matches("error: "))
}

pub fn is_empty_input(message: &str) -> bool {
    message.ends_with(EMPTY_INPUT)
}
