//! The failure log that is open, the tests that were brought for it, and the way from a log to a matched test.

use std::rc::Rc;

use super::outputs::Doubt;
use super::{OpenWork, Opening};
use crate::analysis::placement::{Likeness, likeness};
use crate::analysis::{Document, Log, LoggedRun, Pane};
use crate::lit::{self, Tie};
use crate::storage::{self, LoggedTest, SlotId, TEST};

#[derive(Clone)]
pub struct OpenLog {
    pub log: Rc<Log>,
    pub chosen: usize,
    pub run: LoggedRun,
    /// As they were brought, the latest first.
    tests: Vec<Rc<Document>>,
    /// Each of those as it was left when another failure was chosen, if that differs.
    edited: Vec<Option<Rc<Document>>>,
}

impl OpenLog {
    /// `None` if the text names no failure.
    pub fn new(stored: storage::Log) -> Option<OpenLog> {
        let document = |file| Rc::new(Document::new(file));
        let (tests, edited) =
            stored.tests.into_iter().map(|it| (document(it.brought), it.edited.map(document))).unzip();
        let mut open = OpenLog::of(Rc::new(Log::read(&stored.text)?), stored.chosen, tests, edited);
        open.run.has_whole_output = stored.has_whole_output;
        Some(open)
    }

    fn of(log: Rc<Log>, chosen: usize, tests: Vec<Rc<Document>>, edited: Vec<Option<Rc<Document>>>) -> OpenLog {
        let chosen = chosen.min(log.failures.len() - 1);
        OpenLog { run: log.run(chosen, &tests), log, chosen, tests, edited }
    }

    pub fn to_log(&self) -> storage::Log {
        let test = |(brought, edited): (&Rc<Document>, &Option<Rc<Document>>)| LoggedTest {
            brought: brought.file(),
            edited: edited.as_ref().map(|edited| edited.file()),
        };
        storage::Log {
            text: self.log.text.clone(),
            chosen: self.chosen,
            tests: self.tests.iter().zip(&self.edited).map(test).collect(),
            has_whole_output: self.run.has_whole_output,
        }
    }
}

impl OpenWork {
    /// Opens a log at its first failure, or at that of the test that is open.
    pub(super) fn start_log(&mut self, log: Log, keeps_test: bool) {
        let (log, test) = (Rc::new(log), Rc::clone(self.test()));
        let is_own = keeps_test && !test.is_excerpt() && log.failure_of(&test, 0, Tie::OtherVersion).is_some();
        self.log = Some(OpenLog::of(log, 0, Vec::new(), Vec::new()));
        self.show_failure(0);
        if is_own {
            self.add_logged_test(&test);
        }
    }

    /// Shows a test with its failure, if the log has one. A pasted test takes its name from that failure.
    pub(super) fn add_logged_test(&mut self, test: &Rc<Document>) -> bool {
        self.keep_edits();
        let Some(open) = &mut self.log else { return false };
        let Some(failure) = open.log.failure_of(test, open.chosen, Tie::Possible) else { return false };
        let name = if test.name.is_empty() { open.log.failures[failure].file_name() } else { &test.name }.to_owned();
        let earlier = open.tests.drain(..).zip(open.edited.drain(..)).filter(|(earlier, _)| earlier.name != name);
        let earlier: Vec<_> = earlier.collect();
        (open.tests, open.edited) = [(Rc::new(test.renamed(&name)), None)].into_iter().chain(earlier).unzip();
        let waiting = (open.run.has_whole_output && failure == open.chosen).then(|| self.outputs());
        self.show_failure(failure);
        self.add_logged_outputs(waiting.unwrap_or_default(), false);
        true
    }

    /// With the whole test at hand, the log has done its job. Without it, the outputs wait for it.
    /// An output that `may_turn` goes to whichever failure quotes it.
    pub(super) fn add_logged_outputs(&mut self, mut outputs: Vec<Rc<Document>>, may_turn: bool) {
        let Some(open) = self.log.as_ref().filter(|_| !outputs.is_empty()) else { return };
        let quoting = |output: &Rc<Document>| open.log.failure_quoting(output, open.chosen);
        outputs.sort_by_cached_key(|output| quoting(output) != Some(open.chosen));
        if let Some(failure) = quoting(&outputs[0]).filter(|&failure| may_turn && failure != open.chosen) {
            self.choose_failure(failure);
        }
        match &mut self.log {
            Some(open) if open.run.is_excerpt(Pane::Test) => {
                open.run = open.run.with_whole_output();
                for (index, output) in outputs.into_iter().enumerate().rev() {
                    let slot = if index == 0 { SlotId::default() } else { self.spare_slot() };
                    self.put_output(slot, output);
                }
            }
            _ => self.leave_log(outputs),
        }
    }

    pub fn choose_failure(&mut self, failure: usize) -> Opening {
        let is_done = self.log.as_ref().is_some_and(|open| failure < open.log.failures.len());
        if is_done {
            self.keep_edits();
            self.show_failure(failure);
        }
        Opening { is_done, is_other_test: true, ..Opening::default() }
    }

    pub fn close_log(&mut self) -> Opening {
        let Some(open) = self.log.as_ref().filter(|open| !open.run.is_excerpt(Pane::Test)) else {
            return Opening::default();
        };
        // Format version 1 kept outputs among the tests.
        let is_output = |file: &&Rc<Document>| {
            likeness(file) < Likeness::HasDirectives && open.log.failure_of(file, 0, Tie::Possible).is_none()
        };
        self.leave_log(open.tests.iter().filter(is_output).cloned().collect());
        self.align_slots();
        Opening { is_done: true, ..Opening::default() }
    }

    /// Goes on with the test alone, at the call that failed. The first of `outputs` is that call's.
    fn leave_log(&mut self, outputs: Vec<Rc<Document>>) {
        let Some(OpenLog { run, .. }) = self.log.take() else { return };
        let collection = self.collection.take();
        self.start_test(&Rc::clone(self.test()));
        self.collection = collection;
        let mut call = run.call(self.test()).map(|call| SlotId::new(call.index()));
        if self.test().script().calls.is_empty() {
            let flags = Some(lit::join_words(&run.failure.flags)).filter(|flags| !flags.is_empty());
            (self.calls.slots[SlotId::default()].flags, call) = (flags, Some(SlotId::default()));
        }
        let mut outputs = outputs.into_iter();
        call.zip(call.and_then(|_| outputs.next())).into_iter().for_each(|(call, it)| self.put_output(call, it));
        self.place_outputs(outputs.collect(), Doubt::Ask);
        call.into_iter().for_each(|call| self.choose(call));
    }

    /// A text that reads as the log's excerpt is that excerpt, whose functions have their names from the test.
    pub(super) fn recognise_excerpts(&mut self) {
        self.replace_excerpts(|held, fresh| held.text() == fresh.text());
    }

    /// Another release may have read the log otherwise, and stored other excerpts.
    pub fn renew_excerpts(&mut self) -> Opening {
        let is_done = self.replace_excerpts(|held, fresh| held.is_excerpt() && held.text() != fresh.text());
        Opening { is_done, ..Opening::default() }
    }

    fn replace_excerpts(&mut self, gives_way: fn(&Document, &Document) -> bool) -> bool {
        let Some(run) = self.log.as_ref().map(|open| open.run.clone()) else { return false };
        let mut panes = vec![(Pane::Test, TEST), (Pane::Output, self.calls.output())];
        panes.retain(|&(pane, id)| run.is_excerpt(pane) && gives_way(self.document(id), &run.excerpt(pane)));
        panes.iter().for_each(|&(pane, id)| self.put(id, run.excerpt(pane)));
        !panes.is_empty()
    }

    fn keep_edits(&mut self) {
        let test = Rc::clone(self.test());
        if let Some((open, at)) = self.log.as_mut().and_then(|open| open.run.test.map(|at| (open, at))) {
            open.edited[at] = Some(test).filter(|test| test.text() != open.tests[at].text());
        }
    }

    fn show_failure(&mut self, failure: usize) {
        let Some(OpenLog { log, tests, edited, .. }) = self.log.take() else { return };
        let open = OpenLog::of(log, failure, tests, edited);
        let whole = open.run.test.map(|at| Rc::clone(open.edited[at].as_ref().unwrap_or(&open.tests[at])));
        let (test, output) = (whole.unwrap_or_else(|| open.run.excerpt(Pane::Test)), open.run.excerpt(Pane::Output));
        *self = OpenWork { log: Some(open), ..self.blank() };
        self.put(TEST, test);
        self.put_output(SlotId::default(), output);
    }
}
