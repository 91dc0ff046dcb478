//! One failed run of FileCheck, or one test that failed without one.

use super::excerpt::Excerpt;
use super::harness::path_in_name;
use super::reason::{FailureKind, Reason};
use super::report::Report;
use super::trace::Trace;
use crate::lit::without_repeats;
use crate::text::SharedSort;

/// Stands for the path that a log does not give.
pub(super) const UNNAMED: &str = "test";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The harness's name for the test, or else the check file's path.
    pub name: String,
    pub kind: FailureKind,
    /// The log's own line that says most about why, by which like failures can be grouped. It may be empty.
    pub message: String,
    /// The start of what a command printed that crashed or failed.
    pub output: Vec<String>,
    pub test_path: String,
    /// Those of the logged command or, where there is none, the prefixes that the messages name.
    pub flags: Vec<String>,
    /// The test's line on which the RUN command that failed starts.
    pub run_line: Option<u32>,
    /// That command as lit expanded it or, where the log lacks this, each command that it traces.
    pub commands: Vec<String>,
    pub test: Excerpt,
    pub input: Excerpt,
    /// Whether `flags` are those of a logged command.
    pub(super) has_command: bool,
    /// Without its lines, which the excerpts hold, and with its facts in the test's order.
    pub(super) report: Report,
}

impl Failure {
    pub(super) fn new(name: Option<&str>, reason: Reason, trace: &mut Trace, mut report: Report) -> Failure {
        let commands = trace.take_commands();
        let command_line = trace.command_line.as_ref();
        let logged = Some(report.test_path.as_str()).filter(|path| !path.is_empty());
        let given = command_line.and_then(|command_line| command_line.check_file.as_deref());
        let test_path = logged.or(given).or(name).unwrap_or(UNNAMED).to_owned();
        report.facts.sort_stably_by(|(line, _)| *line);
        report.prefixes = without_repeats(report.prefixes);
        let flags = match command_line {
            Some(command_line) => command_line.flags.clone(),
            None if report.prefixes.iter().all(|prefix| prefix == "CHECK") => Vec::new(),
            None => vec![format!("--check-prefixes={}", report.prefixes.join(","))],
        };
        let last_failed = report.errors.iter().filter_map(|error| error.line).max().unwrap_or(0);
        let mut input = Excerpt::new(&std::mem::take(&mut report.input_lines), &report.unsure_lines, 0);
        if report.shows_input_end {
            input.end_here();
        }
        Failure {
            name: name.unwrap_or(&test_path).into(),
            kind: reason.kind,
            message: reason.message,
            output: reason.output,
            test_path,
            flags,
            run_line: trace.run_line,
            commands,
            test: Excerpt::new(&std::mem::take(&mut report.test_lines), &[], last_failed),
            input,
            has_command: command_line.is_some(),
            report,
        }
    }

    /// The test's, without its suite, its folders and its revision.
    pub fn file_name(&self) -> &str {
        base_name(path_in_name(&self.name))
    }
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':']).next().unwrap_or(path).trim_ascii_start()
}
