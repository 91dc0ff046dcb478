//! What lit, or a shell's trace, says around FileCheck's output: which test, RUN line and command it is.

use super::complaint::Complaint;
use crate::lit::invocation::Invocation;
use crate::lit::pipeline;

/// What stands before a command: in lit's own shell, in its older versions or at a prompt, in bash's trace.
const COMMAND_MARKS: [&str; 4] = ["# executed command: ", "$ ", "+ ", "FileCheck command line: "];
/// With `--show-all`, lit prints the output of these as well.
const GOOD_RESULTS: [&str; 4] = ["PASS: ", "XFAIL: ", "FLAKYPASS: ", "UNSUPPORTED: "];

/// Each failure of a test has a copy of its name.
const MAX_NAMING_BYTES: usize = 4096;

#[derive(Debug, Default)]
pub struct Context {
    pub test_name: Option<String>,
    pub run_line: Option<u32>,
    pub invocation: Option<Invocation>,
    pub complaint: Complaint,
    /// Whether lit's banner has opened a failed test, of which no failure has been recorded yet.
    pub awaits_failure: bool,
    is_good_result: bool,
}

/// A line of the log that ends whatever FileCheck was printing.
pub enum Event<'a> {
    FailedTest { name: &'a str, has_output: bool },
    GoodResult,
    RunLine(u32),
    Command(Invocation),
}

impl Event<'_> {
    pub fn parse(line: &str) -> Option<Event<'_>> {
        let is_short = line.len() <= MAX_NAMING_BYTES;
        if let Some((_, rest)) = line.split_once("* TEST '").filter(|_| is_short) {
            return Some(Event::FailedTest { name: rest.rsplit_once("' FAILED")?.0, has_output: true });
        }
        if let Some(rest) = line.strip_prefix("FAIL: ").filter(|rest| is_short && rest.contains(" :: ")) {
            let name = rest.rsplit_once(" (").map_or(rest, |(name, _)| name);
            return Some(Event::FailedTest { name, has_output: false });
        }
        if GOOD_RESULTS.iter().any(|result| line.starts_with(result)) && line.contains(" :: ") {
            return Some(Event::GoodResult);
        }
        if let Some((_, rest)) = line.split_once("RUN: at line ") {
            return rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok().map(Event::RunLine);
        }
        let command = COMMAND_MARKS.iter().find_map(|mark| line.strip_prefix(mark))?;
        let stages = pipeline::parse(command).ok()?.into_iter().flatten();
        stages.rev().find_map(|stage| Invocation::parse(&stage.words)).map(Event::Command)
    }
}

impl Context {
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::FailedTest { name, has_output } => {
                *self = Context { test_name: Some(name.into()), awaits_failure: has_output, ..Context::default() }
            }
            Event::GoodResult => *self = Context { is_good_result: true, ..Context::default() },
            Event::RunLine(line) => {
                (self.run_line, self.invocation, self.complaint) = (Some(line), None, Complaint::default())
            }
            Event::Command(invocation) => self.invocation = Some(invocation),
        }
    }

    /// Whether lit wanted FileCheck to fail here.
    pub fn expects_errors(&self) -> bool {
        self.is_good_result || self.invocation.as_ref().is_some_and(|invocation| invocation.negated)
    }
}
