//! Sorts opened files into a log, a test and its outputs, by what they hold.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::action::{Role, Step};
use super::document::Document;
use super::logs::is_log;
use super::runs::script_of;
use super::update::{Opened, Update};
use super::{Viewer, counted};
use crate::filecheck::{self, Outcome, Status, Verdict};
use crate::text::refusal;
use crate::work::{File, Pane, Settings, TEST, Work};

/// How many bytes are matched, at most, to find the call that an output belongs to.
const TRIAL_BUDGET: usize = 32 << 20;

/// How plainly a file is a test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    NamedAsOutput,
    Bare,
    HasDirectives,
    HasRunLines,
}

fn likeness(document: &Document) -> Likeness {
    if !script_of(document).directives.is_empty() {
        Likeness::HasRunLines
    } else if [".out", ".output", ".actual"].iter().any(|ending| document.name.ends_with(ending)) {
        Likeness::NamedAsOutput
    } else if document.source.is_listing() || !filecheck::guess_prefixes(&document.source).is_empty() {
        Likeness::HasDirectives
    } else {
        Likeness::Bare
    }
}

fn share_a_function(one: &Document, other: &Document) -> bool {
    let names: FxHashSet<&str> = one.module().functions.iter().map(|function| function.name.as_str()).collect();
    other.module().functions.iter().any(|function| !function.name.is_empty() && names.contains(function.name.as_str()))
}

/// Higher for a call that an output suits better.
fn fitness(outcome: &Outcome) -> (bool, usize) {
    let held = outcome.directives.iter().filter(|directive| directive.status == Status::Matched).count();
    (outcome.verdict == Verdict::Pass, held)
}

impl Viewer {
    pub(super) fn open(&mut self, mut files: Vec<File>, role: Role) {
        files.retain(|file| self.accepts(file, role));
        if let Some(at) = files.iter().position(|file| is_log(&file.text)) {
            let log = files.remove(at);
            self.open_log(log.text, files);
        } else if files.is_empty() {
            return;
        } else if !(matches!(role, Role::Unknown | Role::Test) && files.len() == 1 && self.join_log(&files[0])) {
            self.open_documents(files.into_iter().map(Document::new).collect(), role);
        }
        if self.log.is_some() {
            self.step_failure(Step::Next);
        }
    }

    /// A tool may print anything, so a file that the user calls an output is taken whatever it holds.
    fn accepts(&mut self, file: &File, role: Role) -> bool {
        let Some(error) = refusal(&file.text).filter(|_| role != Role::Output) else { return true };
        let subject = if file.name.is_empty() { String::new() } else { format!("`{}`: ", file.name) };
        self.answers.push(Update::Refused(format!("{subject}{error}")));
        false
    }

    fn open_documents(&mut self, mut documents: Vec<Document>, role: Role) {
        let test = self.test_among(&documents, role).map(|at| documents.remove(at));
        // Work is put away before any of its text is replaced, unless the user has pasted over it.
        let mut continues = true;
        match test {
            Some(test) => {
                let alike = || test.name == self.test().name || test.name.is_empty();
                let is_revision = matches!(role, Role::Unknown | Role::Test)
                    && self.log.is_none()
                    && alike()
                    && share_a_function(&test, self.test());
                continues = is_revision && (role == Role::Test || test.text() == self.test().text());
                self.put_test(test, is_revision);
            }
            None if self.log.is_some() => return self.leave_log(documents.iter().map(Document::file).collect()),
            None => {}
        }
        let mut taken = Vec::new();
        for document in documents {
            let run = if role == Role::Output { Some(self.settings.run) } else { self.run_for(&document, &taken) };
            let Some(run) = run.filter(|_| role != Role::Unknown || likeness(&document) < Likeness::HasDirectives)
            else {
                let calls = counted(self.run_count(), "FileCheck call");
                let message =
                    format!("`{}` was left out: one test is open at a time, and it has {calls}.", document.name);
                self.answers.push(Update::Refused(message));
                continue;
            };
            let id = self.settings.runs[run].output;
            continues &= ["", document.text()].contains(&self.file(id).text());
            self.documents.insert(id, Rc::new(document));
            taken.push(run);
        }
        self.clear_selection();
        self.choose_run(taken.first().copied().unwrap_or(self.settings.run));
        self.windows[Pane::Output as usize] = None;
        self.sent.clear();
        self.answers.push(Update::Opened(Opened { work: self.work(), continues, is_example: role == Role::Example }));
    }

    fn test_among(&self, documents: &[Document], role: Role) -> Option<usize> {
        match role {
            Role::Test | Role::Whole | Role::Example => Some(0),
            Role::Output => None,
            Role::Unknown => {
                let (at, best) = documents.iter().map(likeness).enumerate().rev().max_by_key(|&(_, it)| it)?;
                let are_outputs = match best {
                    Likeness::NamedAsOutput => self.test().exists(),
                    Likeness::Bare => self.suits_open_test(&documents[at]),
                    Likeness::HasDirectives | Likeness::HasRunLines => false,
                };
                (!are_outputs).then_some(at)
            }
        }
    }

    fn suits_open_test(&self, document: &Document) -> bool {
        let mostly_holds = |outcome: Outcome| fitness(&outcome).1 * 2 > outcome.directives.len();
        let matched = || self.run_for(document, &[]).and_then(|run| self.trial(run, document));
        share_a_function(document, self.test()) || matched().is_some_and(mostly_holds)
    }

    fn put_test(&mut self, mut test: Document, is_revision: bool) {
        if is_revision {
            test = Document::new(File { name: self.test().name.clone(), ..test.file() });
        } else {
            self.load(Work { settings: self.kept_settings(), ..Work::default() });
        }
        let (script, query) = (self.script(), test.source.listing_query().map(str::to_owned));
        self.documents.insert(TEST, Rc::new(test));
        self.align_runs(Some(&script));
        if let Some(query) = query {
            self.suggest_query(query);
        }
    }

    /// The call that `output` suits best, of those not `taken`. The chosen call wins a tie.
    pub(super) fn run_for(&self, output: &Document, taken: &[usize]) -> Option<usize> {
        let (chosen, count) = (self.settings.run, self.run_count());
        let affordable = TRIAL_BUDGET / (self.test().bytes().len() + output.bytes().len() + 1);
        let free = (0..count).map(|step| (chosen + step) % count).filter(|run| !taken.contains(run));
        let candidates: Vec<usize> = free.take(affordable.max(1)).collect();
        if let [only] = candidates[..] {
            return Some(only);
        }
        candidates.into_iter().rev().max_by_key(|&run| self.trial(run, output).as_ref().map(fitness))
    }

    /// What outlives the work that it was set in: a query that the user typed.
    fn kept_settings(&self) -> Settings {
        Settings { query: self.search.typed.clone().unwrap_or_default(), ..Settings::default() }
    }

    /// Starts on work of the viewer's own making, and tells the page.
    pub(super) fn begin(&mut self, mut work: Work, continues: bool) {
        work.settings.query = self.kept_settings().query;
        self.load(work);
        self.answers.push(Update::Opened(Opened { work: self.work(), continues, is_example: false }));
    }
}
