//! Work that comes from a failure log: the log's verdicts on the lines that it quotes.

use super::Viewer;
use super::action::Role;
use super::update::Update;
use crate::filecheck::{Outcome, Place};
use crate::lit::{self, Failure, Tie};
use crate::text::Source;
use crate::work::{File, Log, Pane, Run, Settings, TEST, Work};

pub struct OpenLog {
    pub log: Log,
    pub failures: Vec<Failure>,
}

impl OpenLog {
    pub fn new(log: Log) -> OpenLog {
        OpenLog { failures: lit::read_log(&log.text), log }
    }
}

pub fn is_log(text: &str) -> bool {
    !lit::read_log(text).is_empty()
}

fn tie(failure: &Failure, test: &File) -> Tie {
    failure.tie(&test.name, &Source::new(test.text.as_str()))
}

/// The first of the `tests` that are most surely the one that failed.
fn test_of<'a>(failure: &Failure, tests: &'a [File]) -> Option<&'a File> {
    best(tests.len(), 0, Tie::Possible, &|at| tie(failure, &tests[at])).map(|at| &tests[at])
}

/// The index with the closest tie, if that is close enough. Of equals, the first from `start` on.
fn best(count: usize, start: usize, least: Tie, tie: &dyn Fn(usize) -> Tie) -> Option<usize> {
    let ties = (0..count).rev().map(|step| (start + step) % count).map(|at| (tie(at), at));
    ties.max_by_key(|&(tie, _)| tie).filter(|&(tie, _)| tie >= least).map(|(_, at)| at)
}

/// Finds a test's failure. A pasted test takes its name, and so is never taken for another's.
fn claim(failures: &[Failure], start: usize, least: Tie, test: &mut File) -> Option<usize> {
    let source = Source::new(test.text.as_str());
    let at = best(failures.len(), start, least, &|at| failures[at].tie(&test.name, &source))?;
    if test.name.is_empty() {
        test.name = failures[at].file_name().to_owned();
    }
    Some(at)
}

impl Viewer {
    fn logged_failure(&self) -> Option<&Failure> {
        self.log.as_ref().and_then(|open| open.failures.get(open.log.chosen))
    }

    fn whole_test(&self) -> Option<&File> {
        test_of(self.logged_failure()?, &self.log.as_ref()?.log.tests)
    }

    /// What a pane held when the failure was opened.
    fn logged_text(&self, pane: Pane) -> Option<&str> {
        let failure = self.logged_failure()?;
        Some(match pane {
            Pane::Test => self.whole_test().map_or(&failure.test.text, |test| &test.text),
            Pane::Output => &failure.input.text,
        })
    }

    fn is_edited_since_log(&self, pane: Pane) -> bool {
        self.logged_text(pane).is_some_and(|text| text != self.document(pane).text())
    }

    /// The log's verdicts, on as much of the texts as is still what they were about.
    pub(super) fn logged_outcome(&self) -> Option<Outcome> {
        let logged = Source::new(self.logged_text(Pane::Test)?);
        let mut outcome = self.logged_failure()?.outcome_after_edits(&logged, &self.test().source);
        if self.is_edited_since_log(Pane::Output) {
            outcome.directives.clear();
            for error in &mut outcome.diagnostics {
                error.message += " (before the output was edited)";
                (error.place, error.notes) = (Place::Flags, Vec::new());
            }
        }
        Some(outcome)
    }

    /// Whether a pane shows only the lines that a log quotes.
    pub(super) fn is_excerpt(&self, pane: Pane) -> bool {
        self.logged_failure().is_some() && (pane == Pane::Output || self.whole_test().is_none())
    }

    /// The runs of lines that a pane's excerpt leaves out.
    pub(super) fn unknown_lines(&self, pane: Pane) -> Vec<(u32, u32)> {
        let excerpt = |failure: &Failure| [&failure.test, &failure.input][pane as usize].unknown.clone();
        let is_as_logged = self.is_excerpt(pane) && !self.is_edited_since_log(pane);
        self.logged_failure().filter(|_| is_as_logged).map(excerpt).unwrap_or_default()
    }

    /// Opens a log at the failure of one of `tests`, or of the test that is open.
    pub(super) fn open_log(&mut self, text: String, mut tests: Vec<File>) {
        let failures = lit::read_log(&text);
        let mut chosen = tests.iter_mut().find_map(|test| claim(&failures, 0, Tie::Possible, test));
        if let (Some(File { name, .. }), None) = (tests.first(), chosen) {
            let message =
                format!("`{name}` does not have the name or the lines that the log gives, so only the log is shown.");
            self.answers.push(Update::Refused(message));
        } else if tests.is_empty() && !self.is_excerpt(Pane::Test) {
            let mut test = self.test().file();
            chosen = claim(&failures, 0, Tie::Quoted, &mut test);
            tests.extend(chosen.map(|_| test));
        }
        let chosen = chosen.unwrap_or(0);
        self.begin(logged_work(Log { text, chosen, tests }, &failures[chosen]), false);
    }

    pub(super) fn open_logged(&mut self, chosen: usize) {
        self.show_logged(chosen, None);
    }

    /// Puts a test with the log that is open, if the log speaks of it.
    pub(super) fn join_log(&mut self, test: &File) -> bool {
        let Some(open) = &self.log else { return false };
        let mut test = test.clone();
        let Some(chosen) = claim(&open.failures, open.log.chosen, Tie::Possible, &mut test) else { return false };
        self.show_logged(chosen, Some(test));
        true
    }

    /// The log does not hold edits, so edited work is put away rather than continued.
    fn show_logged(&mut self, chosen: usize, test: Option<File>) {
        let Some(open) = &self.log else { return };
        let Some(failure) = open.failures.get(chosen) else { return };
        let tests = test.into_iter().chain(open.log.tests.iter().cloned()).collect();
        let work = logged_work(Log { text: open.log.text.clone(), chosen, tests }, failure);
        self.begin(work, !self.is_edited_since_log(Pane::Test) && !self.is_edited_since_log(Pane::Output));
    }

    /// Goes on with the test alone, and with any outputs that came with the log or are given now.
    pub(super) fn leave_log(&mut self, outputs: Vec<File>) {
        let Some(open) = &self.log else { return };
        let is_output = |file: &&File| open.failures.iter().all(|failure| tie(failure, file) == Tie::None);
        let came_with_log = open.log.tests.iter().filter(is_output).cloned();
        let files = [self.test().file()].into_iter().chain(outputs).chain(came_with_log).collect();
        self.open(files, Role::Whole);
    }
}

fn logged_work(log: Log, failure: &Failure) -> Work {
    let whole = test_of(failure, &log.tests).cloned();
    let test = whole.unwrap_or_else(|| File::new(failure.file_name(), failure.test.text.clone(), None));
    let output = File::new("from the log", failure.input.text.clone(), None);
    let runs = vec![Run { output: TEST + 1, flags: Some(lit::join_words(&failure.flags)) }];
    Work { files: vec![test, output], log: Some(log), settings: Settings { runs, ..Settings::default() } }
}
