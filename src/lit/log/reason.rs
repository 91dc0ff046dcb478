//! Why a test failed, where the cause is not FileCheck's: a crash, a tool's error, or lit's own verdict.

use serde::Serialize;

use super::report::Report;
use super::trace::{Ended, Trace};
use super::wording;
use crate::lit::command_line::program_name;
use crate::lit::split_words;

/// What only a program prints that dies. The first ones also say why, and are tried in this order.
const CRASH_REASONS: [&str; 6] =
    ["Assertion", "UNREACHABLE executed", "Sanitizer: ", "internal compiler error", "panicked at", "LLVM ERROR: "];
const CRASH_SIGNS: [&str; 6] = [
    "Stack dump:",
    "PLEASE submit a bug report",
    "UNREACHABLE executed",
    "Segmentation fault",
    "Aborted",
    "core dumped",
];
/// The first line with one of these says more than the warnings before it.
const ERROR_SIGNS: [&str; 6] = ["error: ", "error[", "Error: ", "ERROR", "Assertion", "command not found"];
/// How lit's complaints about a test start, for a report that does not give its result.
const UNRESOLVED_SIGNS: [&str; 3] = ["Test has ", "Exception during script execution", "shell parser error"];
const MAX_MESSAGE_BYTES: usize = 400;
const MAX_OUTPUT_LINES: usize = 200;
/// How much of what comes before a bare run of FileCheck may be its producer's.
const LINES_BEFORE_BARE_RUN: usize = 100;

/// What went wrong in a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailureKind {
    /// A directive does not hold.
    Mismatch,
    /// FileCheck cannot use a directive, a flag or a file.
    Refusal,
    /// FileCheck was given nothing, and the log does not say why.
    EmptyInput,
    /// A command died.
    Crash,
    /// A command other than FileCheck failed, or `not FileCheck` did.
    ToolError,
    /// lit stopped the test.
    Timeout,
    /// The test is marked `XFAIL`, and passed.
    UnexpectedPass,
    /// lit could not run the test.
    Unresolved,
    /// The log names the test, and shows nothing of it.
    Unknown,
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(u32),
    Signal(u32),
    /// Windows's kind of signal.
    Exception(u32),
}

#[derive(Debug)]
pub struct Reason {
    pub kind: FailureKind,
    program: Option<String>,
    exit: Option<Exit>,
    /// The line of the log that says most. It may be empty.
    pub message: String,
    pub output: Vec<String>,
}

impl Exit {
    /// The end of a command whose reader has failed first.
    pub const BROKEN_PIPE: Exit = Exit::Signal(13);

    /// Python gives a signal as a negative number, a shell adds 128 to it, and Rust writes `signal: 11`.
    pub fn parse(status: &str) -> Exit {
        let number = status.rsplit(": ").next().and_then(|rest| rest.split(' ').next()).unwrap_or_default();
        let hexadecimal = number.strip_prefix("0x").and_then(|digits| i64::from_str_radix(digits, 16).ok());
        match hexadecimal.or(number.parse().ok()).unwrap_or(1) {
            signal @ 1.. if status.starts_with("signal") => Exit::Signal(signal as u32),
            signal @ -64..0 => Exit::Signal(-signal as u32),
            signal @ 129..160 => Exit::Signal(signal as u32 - 128),
            status @ 0..0x8000_0000 => Exit::Status(status as u32),
            exception => Exit::Exception(exception as u32),
        }
    }

    fn is_crash(self) -> bool {
        !matches!(self, Exit::Status(_) | Exit::BROKEN_PIPE)
    }

    fn words(self) -> String {
        match self {
            Exit::Status(status) => format!("exit status {status}"),
            Exit::Signal(6) => "SIGABRT".into(),
            Exit::Signal(11) => "SIGSEGV".into(),
            Exit::Signal(signal) => format!("signal {signal}"),
            Exit::Exception(code) => format!("exception {code:#x}"),
        }
    }
}

impl Reason {
    /// `result` is the kind that the harness gave, if it spoke of a test. `report` has no error if FileCheck gave none.
    pub fn find(result: Option<FailureKind>, trace: &mut Trace, report: &Report) -> Reason {
        let Ended { command, exit, mut output } = trace.take_ended();
        let is_alone = report.errors.is_empty();
        let is_starved = report.errors.iter().any(|error| wording::is_empty_input(&error.message));
        // With `2>&1`, what the command printed is FileCheck's input.
        if exit.is_some() && output.is_empty() {
            output.extend(report.input_lines.iter().map(|(_, line)| line.as_str()).filter(|it| is_telling(it)));
        }
        if result.is_none() && exit.is_none() {
            output.drain(..output.len().saturating_sub(if is_starved { LINES_BEFORE_BARE_RUN } else { 0 }));
            output.drain(..output.iter().position(|line| is_telling(line)).unwrap_or(output.len()));
        }
        let is_cleared = exit.is_none() && trace.gives_each_status() && !is_alone;
        let exit = exit.or(trace.exit.filter(|_| is_alone));
        let is_unresolved = output.first().is_some_and(|it| UNRESOLVED_SIGNS.iter().any(|sign| it.contains(sign)));
        let has_any = |signs: &[&str]| !is_cleared && first_with(&output, signs).is_some();
        let kind = match result.unwrap_or(FailureKind::Unknown) {
            _ if trace.timeout.is_some() => FailureKind::Timeout,
            FailureKind::Unknown if exit == Some(Exit::Status(0)) && trace.exit == exit => FailureKind::UnexpectedPass,
            FailureKind::Unknown if is_alone && is_unresolved => FailureKind::Unresolved,
            FailureKind::Unknown if exit.is_some_and(Exit::is_crash) || has_any(&CRASH_SIGNS) => FailureKind::Crash,
            FailureKind::Unknown if exit.is_some() || has_any(&ERROR_SIGNS) => FailureKind::ToolError,
            FailureKind::Unknown if !output.is_empty() && (is_alone || is_starved) => FailureKind::ToolError,
            FailureKind::Unknown if is_starved => FailureKind::EmptyInput,
            FailureKind::Unknown if report.is_refusal => FailureKind::Refusal,
            FailureKind::Unknown if !is_alone => FailureKind::Mismatch,
            kind => kind,
        };
        let is_culprit = |_: &&str| is_alone || exit.is_some();
        let program = command.filter(is_culprit).and_then(program);
        let message = match kind {
            FailureKind::Crash => crash_reason(&output),
            FailureKind::ToolError if program.as_deref() == Some("diff") => first_difference(&output),
            FailureKind::ToolError => first_with(&output, &ERROR_SIGNS).or(output.first().copied()),
            FailureKind::Unresolved => output.last().map(|line| line.trim_start_matches("# ")),
            FailureKind::Timeout => trace.timeout,
            _ => report.errors.first().map(|error| error.message.as_str()),
        };
        let message = message.map_or("", |line| line[..line.floor_char_boundary(MAX_MESSAGE_BYTES)].trim_ascii());
        let kept = if matches!(kind, FailureKind::Crash | FailureKind::ToolError) { MAX_OUTPUT_LINES } else { 0 };
        let output = output.iter().take(kept).map(|line| line.trim_ascii_end().to_owned()).collect();
        Reason { kind, program, exit, message: message.into(), output }
    }

    /// In words for the user, unless FileCheck's own errors say it all.
    pub fn words(&self) -> Option<String> {
        let program = self.program.as_ref().map_or("a command".into(), |program| format!("`{program}`"));
        let exit = self.exit.filter(|exit| self.kind != FailureKind::Crash || exit.is_crash());
        let how = exit.map(|exit| format!(" with {}", exit.words())).unwrap_or_default();
        let what = match self.kind {
            FailureKind::Mismatch | FailureKind::Refusal | FailureKind::EmptyInput => return None,
            FailureKind::Crash => format!("{program} crashed{how}"),
            FailureKind::ToolError if program == "`not filecheck`" => {
                "FileCheck passed, where `not` wants it to fail".into()
            }
            FailureKind::ToolError if exit.is_none() => format!("{program} printed"),
            FailureKind::ToolError => format!("{program} failed{how}"),
            FailureKind::Timeout => "the test timed out".into(),
            FailureKind::UnexpectedPass => "the test is marked `XFAIL`, and passed unexpectedly".into(),
            FailureKind::Unresolved => "lit could not run the test".into(),
            FailureKind::Unknown => "the test failed, and the log does not show why; lit shows that with `-v`".into(),
        };
        Some(if self.message.is_empty() { what } else { format!("{what}: `{}`", self.message.replace('`', "'")) })
    }
}

fn first_with<'a>(lines: &[&'a str], signs: &[&str]) -> Option<&'a str> {
    lines.iter().copied().find(|line| signs.iter().any(|sign| line.contains(sign)))
}

fn is_telling(line: &str) -> bool {
    [&ERROR_SIGNS, &CRASH_SIGNS, &CRASH_REASONS].iter().any(|signs| first_with(&[line], *signs).is_some())
}

/// What the program said as it died, or else the last thing that LLVM's stack dump says it was doing.
fn crash_reason<'a>(output: &[&'a str]) -> Option<&'a str> {
    let activity = |line: &&'a str| {
        let (number, activity) = line.split_once('.')?;
        (number.parse::<u8>().ok()? > 0).then_some(activity)
    };
    let said = CRASH_REASONS.iter().find_map(|reason| first_with(output, &[reason]));
    said.or_else(|| output.iter().rev().find_map(activity)).or_else(|| first_with(output, &ERROR_SIGNS))
}

/// The first line that a diff adds or changes, in any of its formats, or else the first that it removes.
fn first_difference<'a>(output: &[&'a str]) -> Option<&'a str> {
    let is_heading = |line: &str| line.starts_with("+++ ") || line.starts_with("--- ");
    let marked =
        |lines: &[&'a str], marks: &[char]| lines.iter().copied().find(|it| it.starts_with(marks) && !is_heading(it));
    let new_side = output.iter().position(|line| line.starts_with("--- ") && line.ends_with(" ----")).unwrap_or(0);
    let changed = marked(&output[new_side..], &['+', '>', '!']).or_else(|| marked(output, &['-', '<']));
    changed.or(output.first().copied())
}

/// The program that a command runs, with its `not`.
fn program(command: &str) -> Option<String> {
    let words = split_words(command).ok()?;
    let mut names = words.iter().filter(|word| !word.contains('=') && !word.starts_with('-') && *word != "env");
    let first = program_name(names.next()?);
    Some(if first == "not" { format!("not {}", program_name(names.next()?)) } else { first })
}
