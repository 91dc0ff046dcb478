//! Work that comes from a failure log: the log's verdicts on the lines that it quotes.

use super::Viewer;
use super::action::Role;
use super::update::Update;
use crate::lit::{self, Failure};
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

fn fits(failure: &Failure, test: &File) -> bool {
    failure.fits(&Source::new(test.text.as_str()))
}

impl Viewer {
    pub(super) fn logged_failure(&self) -> Option<&Failure> {
        self.log.as_ref().and_then(|open| open.failures.get(open.log.chosen))
    }

    /// Whether a pane shows only the lines that a log quotes.
    pub(super) fn is_excerpt(&self, pane: Pane) -> bool {
        let (Some(open), Some(failure)) = (&self.log, self.logged_failure()) else { return false };
        pane == Pane::Output || !open.log.tests.iter().any(|test| fits(failure, test))
    }

    /// The runs of lines that a pane's excerpt leaves out.
    pub(super) fn unknown_lines(&self, pane: Pane) -> Vec<(u32, u32)> {
        let excerpt = |failure: &Failure| [&failure.test, &failure.input][pane as usize].unknown.clone();
        self.logged_failure().filter(|_| self.is_excerpt(pane)).map(excerpt).unwrap_or_default()
    }

    /// Opens a log at the first failure of one of `tests`, or of the test that is open.
    pub(super) fn open_log(&mut self, text: String, mut tests: Vec<File>) {
        let failures = lit::read_log(&text);
        let given = tests.first().map(|test| test.name.clone());
        if tests.is_empty() && !self.is_excerpt(Pane::Test) {
            tests.push(self.test().file());
            tests.retain(|test| failures.iter().any(|failure| fits(failure, test)));
        }
        let chosen = failures.iter().position(|failure| tests.iter().any(|test| fits(failure, test)));
        if let (Some(name), None) = (given, chosen) {
            let message = format!("`{name}` does not have the lines that the log quotes, so only the log is shown.");
            self.answers.push(Update::Refused(message));
        }
        let chosen = chosen.unwrap_or(0);
        self.begin(logged_work(Log { text, chosen, tests }, &failures[chosen]), false);
    }

    pub(super) fn open_logged(&mut self, chosen: usize) {
        let Some(open) = &self.log else { return };
        if let Some(failure) = open.failures.get(chosen) {
            self.begin(logged_work(Log { chosen, ..open.log.clone() }, failure), true);
        }
    }

    /// Puts a test with the log that is open, if the log speaks of it.
    pub(super) fn join_log(&mut self, test: &File) -> bool {
        let Some(open) = &mut self.log else { return false };
        let mut candidates = [open.log.chosen].into_iter().chain(0..open.failures.len());
        let Some(chosen) = candidates.find(|&at| open.failures.get(at).is_some_and(|it| fits(it, test))) else {
            return false;
        };
        open.log.tests.insert(0, test.clone());
        self.open_logged(chosen);
        true
    }

    /// Goes on with the test alone, and with any outputs that came with the log or are given now.
    pub(super) fn leave_log(&mut self, outputs: Vec<File>) {
        let Some(open) = &self.log else { return };
        let is_output = |file: &&File| !open.failures.iter().any(|failure| fits(failure, file));
        let came_with_log = open.log.tests.iter().filter(is_output).cloned();
        let files = [self.test().file()].into_iter().chain(outputs).chain(came_with_log).collect();
        self.open(files, Role::Whole);
    }
}

fn logged_work(log: Log, failure: &Failure) -> Work {
    let name = failure.test_path.rsplit(['/', '\\']).next().unwrap_or_default();
    let whole = log.tests.iter().find(|test| fits(failure, test)).cloned();
    let test = whole.unwrap_or_else(|| File::new(name, failure.test.text.clone(), None));
    let output = File::new("from the log", failure.input.text.clone(), None);
    let runs = vec![Run { output: TEST + 1, flags: Some(lit::join_words(&failure.flags)) }];
    Work { files: vec![test, output], log: Some(log), settings: Settings { runs, ..Settings::default() } }
}
