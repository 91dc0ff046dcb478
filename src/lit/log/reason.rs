//! Why a test failed, where the cause is not FileCheck's: a crash, a tool's error, or lit's own verdict.

use serde::Serialize;

use super::exit::Exit;
use super::printed::{CRASH_SIGNS, ERROR_SIGNS, crash_reason, first_difference, first_with, is_diff, is_telling};
use super::report::Report;
use super::trace::{Ended, Trace};
use super::wording;
use crate::lit::command_line::program_name;
use crate::lit::split_words;

/// What the first or last line of lit's complaint about a test has, for a report that does not give its result.
const UNRESOLVED_SIGNS: [&str; 4] = ["Test has ", EXCEPTION, "shell parser error", "directive on test line"];
/// A traceback of Python's follows, whose last line says why.
const EXCEPTION: &str = "Exception during script execution";
const MAX_MESSAGE_BYTES: usize = 400;
const MAX_OUTPUT_LINES: usize = 200;
/// How much of what comes before a bare run of FileCheck may be its producer's.
const LINES_BEFORE_BARE_RUN: usize = 100;

/// What went wrong in a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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

#[derive(Debug)]
pub struct Reason {
    pub kind: FailureKind,
    program: Option<String>,
    exit: Option<Exit>,
    /// The line of the log that says most. It may be empty.
    pub message: String,
    pub output: Vec<String>,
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
        let ends = [output.first(), output.last()].map(|line| line.copied().unwrap_or_default());
        let is_unresolved = first_with(&ends, &UNRESOLVED_SIGNS).is_some();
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
            FailureKind::ToolError if program.as_deref() == Some("diff") || is_diff(&output) => {
                first_difference(&output)
            }
            FailureKind::ToolError => first_with(&output, &ERROR_SIGNS).or(output.first().copied()),
            FailureKind::Unresolved => Some(ends[usize::from(ends[0].contains(EXCEPTION))].trim_start_matches("# ")),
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

/// The program that a command runs, with its `not`.
fn program(command: &str) -> Option<String> {
    let words = split_words(command).ok()?;
    let mut names = words.iter().filter(|word| !word.contains('=') && !word.starts_with('-') && *word != "env");
    let first = program_name(names.next()?);
    Some(if first == "not" { format!("not {}", program_name(names.next()?)) } else { first })
}
