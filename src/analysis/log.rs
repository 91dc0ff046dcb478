//! A failure log joined to its tests: which test is whose, which call failed, and the log's verdicts on the texts.

use std::cell::OnceCell;
use std::rc::Rc;

use super::placement::is_mostly_in;
use super::{Check, Document, File, Matching, Pane, Revision};
use crate::diagnose;
use crate::lit::{self, CallId, Failure, GivenTest, Tie};
use crate::test_file::TestFile;
use crate::text::Place;
use crate::triage::{self, Cause, Diagnosis};

const INPUT_NAME: &str = "from the log";

pub fn is_log(text: &str) -> bool {
    !lit::read_log(text).is_empty()
}

pub struct Log {
    pub text: String,
    /// Never empty.
    pub failures: Vec<Rc<Failure>>,
    causes: OnceCell<Vec<Cause>>,
}

/// One failure, with the version of its test that the log's line numbers are tried on.
#[derive(Clone)]
pub struct LoggedRun {
    pub revision: Revision,
    pub failure: Rc<Failure>,
    /// Which of the tests that were brought is this failure's.
    pub test: Option<usize>,
    pub tie: Tie,
    /// That test as it was brought, or else the log's excerpt.
    ran: Rc<Document>,
    /// The log's excerpt of the output.
    input: Rc<Document>,
    /// Whether the user has brought the whole output, which only the whole test can be matched with.
    pub has_whole_output: bool,
}

impl Log {
    /// `None` for a text that names no failure.
    pub fn read(text: &str) -> Option<Log> {
        let failures: Vec<_> = lit::read_log(text).into_iter().map(Rc::new).collect();
        (!failures.is_empty()).then(|| Log { text: text.to_owned(), failures, causes: OnceCell::new() })
    }

    /// Across the failures, as far as the log shows them.
    pub fn causes(&self) -> &[Cause] {
        self.causes.get_or_init(|| {
            triage::causes(&self.failures.iter().map(|it| Diagnosis::of_quoted(it)).collect::<Vec<_>>())
        })
    }

    /// The failure that is most surely this test's, if it is at least so sure. Of equals, the first from `start` on.
    pub fn failure_of(&self, test: &Document, start: usize, least: Tie) -> Option<usize> {
        let joined = lit::join_tests(&self.failures, &[given(test)]);
        let ties = self.from(start).filter_map(|at| Some((joined[at]?.1, at)));
        ties.rev().max_by_key(|&(tie, _)| tie).filter(|&(tie, _)| tie >= least).map(|(_, at)| at)
    }

    /// The first failure from `start` on whose dump quotes this output.
    pub fn failure_quoting(&self, output: &Document, start: usize) -> Option<usize> {
        self.from(start).find(|&at| is_mostly_in(&excerpt("", &self.failures[at].input.text), output))
    }

    pub fn run(&self, chosen: usize, tests: &[Rc<Document>]) -> LoggedRun {
        let joined = lit::join_tests(&self.failures, &tests.iter().map(|test| given(test)).collect::<Vec<_>>())[chosen];
        let (failure, test, tie) = (Rc::clone(&self.failures[chosen]), joined.map(|it| it.0), joined.map(|it| it.1));
        let ran: Rc<Document> =
            test.map_or_else(|| excerpt(failure.file_name(), &failure.test.text).into(), |at| tests[at].clone());
        let input = TestFile::of_logged_input(INPUT_NAME, &failure, &ran, &failure.outcome(&ran.source));
        let input = Rc::new(Document::of(input, None, true));
        let tie = tie.unwrap_or(Tie::None);
        LoggedRun { revision: Revision::next(), failure, test, tie, ran, input, has_whole_output: false }
    }

    fn from(&self, start: usize) -> impl DoubleEndedIterator<Item = usize> {
        let count = self.failures.len();
        (0..count).map(move |step| (start + step) % count)
    }
}

fn given(test: &Document) -> GivenTest<'_> {
    GivenTest::new(&test.name, &test.source)
}

fn excerpt(name: &str, text: &str) -> Document {
    Document::new(File { is_excerpt: true, ..File::new(name, text.to_owned(), None) })
}

impl LoggedRun {
    pub fn with_whole_output(&self) -> LoggedRun {
        LoggedRun { revision: Revision::next(), has_whole_output: true, ..self.clone() }
    }

    /// What stands for a text that was not brought.
    pub fn excerpt(&self, pane: Pane) -> Rc<Document> {
        Rc::clone(if pane == Pane::Test { &self.ran } else { &self.input })
    }

    pub fn is_excerpt(&self, pane: Pane) -> bool {
        if pane == Pane::Test { self.test.is_none() } else { !self.has_whole_output }
    }

    /// Whether a text is what the log is about, or what it quotes of that.
    pub fn is_as_logged(&self, pane: Pane, document: &Document) -> bool {
        document.text() == self.excerpt(pane).text()
    }

    /// The runs of lines that a text leaves out, while it is the log's excerpt.
    pub fn unknown_lines(&self, pane: Pane, document: &Document) -> &[(u32, u32)] {
        let excerpt = if pane == Pane::Test { &self.failure.test } else { &self.failure.input };
        if self.is_excerpt(pane) && self.is_as_logged(pane, document) { &excerpt.unknown } else { &[] }
    }

    pub fn check(&self, test: &Document) -> Check {
        Check::new(test, None, Some(&lit::join_words(&self.failure.flags)))
    }

    /// The call that failed. `None` if the log fits no call, or several alike.
    pub fn call(&self, test: &Document) -> Option<CallId> {
        self.failure.call(&test.source, test.script())
    }

    /// The log's verdicts, on as much of the texts as is still what they were about.
    pub(super) fn matching(&self, test: &Document, output: &Document) -> Option<Matching> {
        if self.has_whole_output {
            return None;
        }
        let mut outcome = self.failure.outcome_after_edits(&self.ran.source, &test.source);
        if self.is_as_logged(Pane::Output, output) {
            let explanation = diagnose::explain_logged(test.text().as_bytes(), &self.failure, &outcome);
            return Some(Matching::new(outcome, explanation));
        }
        outcome.directives.clear();
        for error in &mut outcome.diagnostics {
            error.message += " (before the output was edited)";
            (error.place, error.notes) = (Place::Flags, Vec::new());
        }
        Some(Matching::new(outcome, Default::default()))
    }
}
