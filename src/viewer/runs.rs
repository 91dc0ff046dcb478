//! The test's FileCheck calls: which is chosen, its flags, and which output is whose.

use std::rc::Rc;

use super::Viewer;
use super::cached::Cached;
use super::document::{Document, Revision};
use crate::filecheck::{self, Options, Outline};
use crate::lit::{self, Call, Script};
use crate::work::{FileId, Run, TEST};

#[derive(Default)]
pub struct Runs {
    script: Cached<Revision, Script>,
    prefixes: Cached<Revision, Vec<String>>,
    outlines: Cached<(Revision, Vec<String>), Vec<Outline>>,
}

pub fn script_of(test: &Document) -> Script {
    Script::read(&test.source, if test.name.is_empty() { pasted_name(test.text()) } else { &test.name })
}

/// What the commands call a test that has no name. Reading its IR would hold up the verdict.
fn pasted_name(text: &str) -> &'static str {
    let signs = [("; RUN:", "pasted.ll"), ("func.func", "pasted.mlir"), ("\nbody:", "pasted.mir")];
    signs.into_iter().find(|(sign, _)| text.contains(sign)).map_or("pasted.test", |(_, name)| name)
}

pub fn parse_flags(flags: &str) -> Result<Options, String> {
    let words = lit::split_words(flags).map_err(|problem| problem.message)?;
    Options::parse(&words).map_err(|error| error.message)
}

impl Viewer {
    pub(super) fn script(&self) -> Rc<Script> {
        self.runs.script.get(self.test().revision, || script_of(self.test()))
    }

    /// A test with no call is treated as having one.
    pub(super) fn run_count(&self) -> usize {
        if self.log.is_some() { 1 } else { self.script().calls.len().max(1) }
    }

    pub(super) fn call(&self, run: usize) -> Option<Call> {
        self.script().calls.get(run).filter(|_| self.log.is_none()).cloned()
    }

    pub(super) fn output_id(&self) -> FileId {
        self.settings.runs.get(self.settings.run).map_or(TEST + 1, |run| run.output)
    }

    pub(super) fn flags(&self, run: usize) -> String {
        let typed = self.settings.runs.get(run).and_then(|run| run.flags.clone());
        typed.or_else(|| self.call(run).map(|call| lit::join_words(&call.flags))).unwrap_or_else(|| {
            let guessed = self.test_prefixes();
            let lacks_default = !guessed.contains(&Options::default().prefixes()[0]);
            guessed.first().filter(|_| lacks_default).map(|first| format!("--check-prefix={first}")).unwrap_or_default()
        })
    }

    pub(super) fn options(&self) -> Result<Options, String> {
        parse_flags(&self.flags(self.settings.run))
    }

    /// Those of the chosen call.
    pub(super) fn active_prefixes(&self) -> Vec<String> {
        let written = || self.call(self.settings.run).map(|call| call.prefixes()).unwrap_or_default();
        self.options().map_or_else(|_| written(), |options| options.prefixes())
    }

    fn test_prefixes(&self) -> Rc<Vec<String>> {
        self.runs.prefixes.get(self.test().revision, || lit::prefixes(&self.test().source))
    }

    /// The directives of every prefix, chosen or not.
    pub(super) fn outlines(&self) -> Rc<Vec<Outline>> {
        let mut prefixes = self.test_prefixes().to_vec();
        for prefix in self.active_prefixes() {
            if !prefix.is_empty() && !prefixes.contains(&prefix) {
                prefixes.push(prefix);
            }
        }
        let test = self.test();
        self.runs.outlines.get((test.revision, prefixes.clone()), || filecheck::outline(&test.source, &prefixes))
    }

    pub(super) fn choose_run(&mut self, index: usize) {
        if index != self.settings.run && index < self.run_count() {
            self.settings.run = index;
            self.windows[1] = None;
            self.clear_selection();
            self.follow_prefixes();
        }
    }

    pub(super) fn set_flags(&mut self, flags: Option<String>) {
        if let Some(run) = self.settings.runs.get_mut(self.settings.run) {
            run.flags = flags;
            self.follow_prefixes();
        }
    }

    /// Gives every call a place for its output. After an edit that adds or removes calls, the others
    /// keep theirs; that of a removed call waits at the end, for a RUN line that is only half typed.
    pub(super) fn align_runs(&mut self, before_edit: Option<&Script>) {
        let (script, count, chosen) = (self.script(), self.run_count(), self.output_id());
        let runs = &mut self.settings.runs;
        let unused = runs.iter().map(|run| run.output).max().unwrap_or(TEST) + 1;
        let missing = count.saturating_sub(runs.len());
        runs.extend((unused..unused + missing).map(|output| Run { output, flags: None }));
        if let Some(old) = before_edit.filter(|_| self.log.is_none()) {
            let (old, new) = (&old.calls, &script.calls);
            let same = old.iter().zip(new).take_while(|(a, b)| a.flags == b.flags && a.producer == b.producer).count();
            if new.len() < old.len() {
                runs[same..old.len()].rotate_left(old.len() - new.len());
            } else {
                runs[same..new.len()].rotate_right(new.len() - old.len());
            }
        }
        let kept = runs[..count].iter().position(|run| run.output == chosen);
        self.settings.run = kept.unwrap_or(self.settings.run.min(count - 1));
    }
}
