//! Cuts a log into the runs of FileCheck that failed, and the tests that failed without one.

use rustc_hash::FxHashSet;

use super::context::{Context, Event};
use super::dump::Dump;
use super::failure::Failure;
use super::margins;
use super::messages::{self, Message, Severity};
use super::report::Report;

/// An excerpt holds an empty line for each that the log leaves out, so a short log can ask for many.
const MAX_EXCERPT_LINES: u64 = 20_000_000;
const MAX_FAILURES: usize = 10_000;
/// Where lit cuts output short, this line follows the cut.
const CUT_MARK: &str = "...";
/// lit ends a failed test's output with this line.
const END_MARK: &str = "********************";

#[derive(Default)]
struct Reader<'a> {
    context: Context,
    report: Report,
    dump: Dump<'a>,
    /// Whether `<<<<<<` has been seen. Without it, only errors tell a dump from other numbered lines.
    is_in_dump: bool,
    excerpt_lines: u64,
    failures: Vec<Failure>,
    /// CI services repeat a failure in their summary.
    seen: FxHashSet<(String, Report)>,
}

/// The failures that `text` records, in order. There are none unless it is a log.
pub fn read_log(text: &str) -> Vec<Failure> {
    if ["error:", "' FAILED *"].iter().all(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_none()) {
        return Vec::new();
    }
    let plain = margins::plain(text);
    let lines = margins::lines(&plain);
    let mut reader = Reader::default();
    let mut rest = lines.as_slice();
    while !rest.is_empty() && reader.failures.len() <= MAX_FAILURES {
        rest = &rest[reader.read(rest)..];
    }
    reader.finish_run();
    reader.failures.truncate(MAX_FAILURES + 1);
    reader.failures
}

impl<'a> Reader<'a> {
    /// Reads what starts `lines`, and returns how many of them that took.
    fn read(&mut self, lines: &[&'a str]) -> usize {
        let line = lines[0].trim_ascii_end();
        let may_be_cut = lines.get(1).is_none_or(|next| *next == CUT_MARK) && !line.contains("error: ");
        if !may_be_cut && self.dump.read(lines[0]) {
            return 1;
        }
        if let Some(message) = Message::parse(lines).filter(Message::is_about_directive) {
            return self.read_message(&message, lines);
        }
        if line == "<<<<<<" {
            self.finish_dump();
            self.is_in_dump = true;
        } else if line == ">>>>>>" {
            self.finish_run();
        } else if let Some(path) = line.strip_prefix("Check file: ") {
            self.finish_dump();
            self.report.test_path = path.into();
        } else if let Some(message) = refusal(line) {
            return self.read_refusal(message, lines);
        } else if line == END_MARK && self.context.awaits_failure {
            self.finish_test();
        } else {
            if self.report.errors.is_empty() {
                self.context.complaint.read(line);
            }
            if let Some(event) = Event::parse(line) {
                self.finish_run();
                self.context.apply(event);
            }
        }
        1
    }

    fn read_message(&mut self, message: &Message, lines: &[&str]) -> usize {
        self.finish_dump();
        if !message.is_about_flag() && !self.report.test_path.is_empty() && self.report.test_path != message.path {
            self.finish_run();
        }
        let (mut notes, mut length) = (Vec::new(), message.length);
        while length < lines.len()
            && let Some(note) = Message::parse(&lines[length..]).filter(|note| note.severity == Severity::Note)
        {
            length += note.length;
            notes.push(note);
        }
        // A log that ends here may have lost the message that takes a match back.
        if message.severity == Severity::Error || length + 2 < lines.len() {
            messages::record(message, &notes, &mut self.report);
        }
        length
    }

    /// FileCheck may repeat its command line after the message.
    fn read_refusal(&mut self, message: &str, lines: &[&str]) -> usize {
        self.finish_run();
        let command = lines.get(1).filter(|next| next.starts_with("FileCheck ") && self.context.invocation.is_none());
        command.and_then(|line| Event::parse(line)).into_iter().for_each(|event| self.context.apply(event));
        self.report = Report::refusal(message);
        self.finish_run();
        1
    }

    /// A test may fail before FileCheck runs, or because a `not FileCheck` passes.
    fn finish_test(&mut self) {
        self.finish_run();
        if self.context.awaits_failure {
            self.context.invocation = None;
            self.report = Report::refusal("the test failed, with no error from FileCheck");
            self.finish_run();
        }
    }

    /// What comes next is no part of a dump. One that was open was cut short, and is the end of its run.
    fn finish_dump(&mut self) {
        if self.is_in_dump || self.dump.has_errors() {
            self.finish_run();
        }
        self.dump = Dump::default();
    }

    fn finish_run(&mut self) {
        let (mut report, dump) = (std::mem::take(&mut self.report), std::mem::take(&mut self.dump));
        if std::mem::take(&mut self.is_in_dump) || dump.has_errors() {
            dump.record(&mut report);
        }
        if report.errors.is_empty() || self.context.expects_errors() {
            return;
        }
        self.context.awaits_failure = false;
        let complaint = std::mem::take(&mut self.context.complaint);
        let has_no_place = report.is_refusal && report.test_lines.is_empty();
        if let Some(error) = complaint.error().filter(|_| complaint.has_failed || has_no_place) {
            report.errors.insert(0, error);
        }
        let last = |lines: &[(u32, String)]| u64::from(lines.iter().map(|line| line.0).max().unwrap_or(0));
        let failed = report.errors.iter().filter_map(|error| error.line).max().unwrap_or(0);
        let lines = self.excerpt_lines + last(&report.test_lines).max(failed.into()) + last(&report.input_lines);
        if lines <= MAX_EXCERPT_LINES && self.failures.len() < MAX_FAILURES {
            self.excerpt_lines = lines;
        } else {
            let message = format!("the log is past the limit of {MAX_FAILURES} failures or {MAX_EXCERPT_LINES} lines");
            report = Report { test_path: report.test_path, ..Report::refusal(&message) };
        }
        let failure = Failure::new(report.clone(), &self.context);
        // A command runs FileCheck once.
        self.context.invocation = None;
        if self.seen.insert((failure.name.clone(), report)) {
            self.failures.push(failure);
        }
    }
}

/// The errors that have no place in a file.
fn refusal(line: &str) -> Option<&str> {
    let of_input = line.strip_prefix("FileCheck error: ").filter(|message| message.ends_with("' is empty."));
    of_input
        .or(line.strip_prefix("error: ").filter(|message| message.starts_with("no check strings found with prefix")))
}
