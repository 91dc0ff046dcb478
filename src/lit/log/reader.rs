//! Cuts a log into the runs of FileCheck that failed, and the tests that failed without one.

use super::dump::{self, Dump};
use super::failure::Failure;
use super::harness::{self, Event};
use super::list::FailureList;
use super::messages::{self, Message, Severity};
use super::reason::FailureKind;
use super::report::Report;
use super::trace::{self, Trace};
use super::{margins, plain, python, results, wording, xunit};

/// Every log has one of these, so most other texts need no closer look.
const SIGNS: [&str; 12] = [
    "error:",
    " :: ",
    "FAILED",
    " Tests (",
    "Command Output",
    "stdout ----",
    "failures:",
    "<testcase",
    "Could not open ",
    "ommand line argument",
    "^\n",
    plain::NO_BREAK_SPACE,
];
/// Where lit cuts output short, this line follows the cut.
const CUT_MARK: &str = "...";

/// What the harness has said of the test whose lines these are.
#[derive(Default)]
struct Test {
    name: Option<String>,
    /// `Some` if it failed.
    result: Option<FailureKind>,
    has_passed: bool,
    has_output: bool,
    /// Whether a failure of its has been listed.
    is_listed: bool,
}

impl Test {
    /// One whose output is at hand, apart from every other's.
    fn failed(name: String, result: FailureKind) -> Test {
        Test { name: Some(name), result: Some(result), has_output: true, ..Test::default() }
    }
}

struct Reader<'a, 'l> {
    test: Test,
    trace: Trace<'a>,
    report: Report,
    dump: Dump<'a>,
    /// Whether `<<<<<<` has been seen. Without it, only errors tell a dump from other numbered lines.
    is_in_dump: bool,
    failures: &'l mut FailureList,
}

/// The failures that `text` records, in order. There are none unless it is a log.
pub fn read_log(text: &str) -> Vec<Failure> {
    if SIGNS.iter().all(|sign| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_none()) {
        return Vec::new();
    }
    let mut failures = FailureList::default();
    match xunit::failed_tests(text).or_else(|| results::failed_tests(text)) {
        Some(tests) => {
            for results::FailedTest { name, result, output } in tests {
                read_lines(&output, Test::failed(name, result), &mut failures);
            }
        }
        None => read_lines(text, Test::default(), &mut failures),
    }
    failures.finish()
}

/// The first failure in the `output` of one test, to which the harness gave this `result`.
pub fn read_output(name: &str, result: FailureKind, output: &str) -> Option<Failure> {
    let mut failures = FailureList::default();
    read_lines(output, Test::failed(name.into(), result), &mut failures);
    failures.finish().into_iter().next()
}

fn read_lines(text: &str, test: Test, failures: &mut FailureList) {
    let plain = plain::plain(text);
    let lines = margins::lines(&plain);
    let (trace, report, dump) = Default::default();
    let mut reader = Reader { test, trace, report, dump, is_in_dump: false, failures };
    let mut at = 0;
    while at < lines.texts.len() && !reader.failures.is_full() {
        at += reader.read(&lines.texts[at..], &lines.is_output[at..]);
    }
    reader.finish_test();
}

impl<'a> Reader<'a, '_> {
    /// Reads what starts `lines`, and returns how many of them that took.
    fn read(&mut self, lines: &[&'a str], are_output: &[bool]) -> usize {
        let is_output = are_output[0];
        if let Some(length) = self.read_filecheck(lines) {
            return length;
        }
        if !is_output && let Some(event) = harness::parse(lines) {
            return self.read_event(event, lines);
        }
        // What a command printed is never the text of the RUN line above it.
        let own = if are_output.get(1) == Some(&true) { &lines[..1] } else { lines };
        if !is_output && let Some((step, length)) = self.trace.step(own) {
            if step.ends_run() {
                self.finish_run();
            }
            self.trace.take_step(step);
            return length;
        }
        if self.report.errors.is_empty() && !self.is_in_dump {
            self.trace.read(lines[0], is_output);
        }
        1
    }

    fn read_filecheck(&mut self, lines: &[&'a str]) -> Option<usize> {
        let line = lines[0].trim_ascii_end();
        let may_be_cut = lines.get(1).is_none_or(|next| *next == CUT_MARK) && !line.contains("error: ");
        if (!may_be_cut || line == dump::END_MARK) && self.dump.read(lines[0]) {
            // Outside a dump, a numbered line may be any command's.
            return (self.is_in_dump || !line.starts_with(|first: char| first.is_ascii_digit())).then_some(1);
        }
        if let Some(message) = Message::parse(lines).filter(|it| it.is_about_directive(self.trace.check_file())) {
            return Some(self.read_message(&message, lines));
        }
        if let Some((report, length)) = python::read(lines) {
            self.read_whole_run(report);
            return Some(length);
        }
        if line == dump::START_MARK {
            self.finish_dump();
            self.is_in_dump = true;
        } else if line == dump::END_MARK {
            self.finish_run();
        } else if let Some(path) = line.strip_prefix("Check file: ") {
            self.finish_dump();
            self.report.test_path = path.into();
        } else {
            let report = Report::refusal(wording::run_refusal(line)?);
            // FileCheck may repeat its command line after the message.
            let command = lines.get(1).and_then(|next| next.strip_prefix("FileCheck command line: "));
            self.finish_run();
            self.trace.command_line = self.trace.command_line.take().or_else(|| trace::command_line(command?));
            self.read_whole_run(report);
            return Some(1 + usize::from(command.is_some()));
        }
        Some(1)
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

    fn read_whole_run(&mut self, report: Report) {
        self.finish_run();
        self.report = report;
        self.finish_run();
    }

    fn read_event(&mut self, event: Event, lines: &[&'a str]) -> usize {
        let goes_on = match &event {
            Event::Output(None) => self.test.has_passed || (self.test.result.is_some() && self.trace.exit.is_none()),
            Event::Output(name) => *name == self.test.name && !self.test.has_output,
            _ => false,
        };
        if !goes_on {
            self.finish_test();
        }
        match event {
            Event::Failed(name, result) => (self.test.name, self.test.result) = (Some(name), Some(result)),
            Event::Named(name) => self.test.name = Some(name.into()),
            Event::Passed => self.test.has_passed = true,
            Event::Output(name) => {
                self.test.has_output = true;
                self.test.result.get_or_insert(FailureKind::Unknown);
                match name {
                    Some(_) => self.test.name = name,
                    None => self.trace.read(lines[0], false),
                }
            }
            Event::End => {}
            Event::List(result) => {
                let names: Vec<&str> = lines[1..].iter().map_while(|line| harness::listed_name(line)).collect();
                names.iter().for_each(|&name| self.failures.add_result(name.into(), result));
                return 1 + names.len();
            }
        }
        1
    }

    /// A test may fail before FileCheck runs, or because a `not FileCheck` passes.
    fn finish_test(&mut self) {
        self.finish_run();
        let (test, mut trace) = (std::mem::take(&mut self.test), std::mem::take(&mut self.trace));
        // A log that starts in the middle of a test still says that one of its commands failed.
        let has_output = test.has_output || (trace.failed.is_some() && trace.run_line.is_some());
        match (test.name, test.result) {
            _ if test.is_listed || test.has_passed => {}
            (name, result) if has_output => {
                trace.command_line = None;
                self.failures.add(name.as_deref(), result, &mut trace, Report::default());
            }
            (Some(name), Some(result)) => self.failures.add_result(name, result),
            _ => {}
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
        let is_negated = self.trace.command_line.as_ref().is_some_and(|command_line| command_line.negated);
        if report.errors.is_empty() || self.test.has_passed || is_negated {
            return;
        }
        self.test.is_listed = true;
        self.failures.add(self.test.name.as_deref(), self.test.result, &mut self.trace, report);
        // A command runs FileCheck once.
        self.trace.command_line = None;
    }
}
