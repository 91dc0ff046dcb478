//! The texts that are open, which call each output belongs to, and which call is chosen.

mod calls;
pub mod collection;
mod log;
mod opening;
mod outputs;

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use super::action::Edit;
use super::cached::Cached;
use crate::analysis::{Analysis, Check, Document, File, Inheritance, Mending, Revision, Verdicts};
use crate::lit::{self, Call};
use crate::storage::{Calls, FIRST_OUTPUT, FileId, Settings, Slot, SlotId, TEST, Work};
use crate::text::{Span, Splice};
use collection::OpenCollection;
pub use log::OpenLog;
pub use opening::{Guess, Opening, Reopening};

#[derive(Clone)]
pub struct OpenWork {
    documents: IndexVec<FileId, Rc<Document>>,
    /// Stands in for every file that is not there.
    nothing: Rc<Document>,
    suite: Vec<File>,
    log: Option<OpenLog>,
    collection: Option<OpenCollection>,
    calls: Calls,
    /// The test as it was before the user emptied its editor, perhaps to paste a revision of it.
    emptied: Option<Rc<Document>>,
    /// Whether it is an example that the user has not changed.
    is_example: bool,
    analysis: Rc<Cached<Question, Analysis>>,
    mending: Rc<Cached<Evidence, Result<Mending, &'static str>>>,
}

/// All that an analysis depends on: the test, the output, the call and its flags, the logged failure, and
/// whether the texts are two versions.
type Question = (Revision, Revision, SlotId, Option<String>, bool, Option<Revision>, bool);

/// All that repairs depend on: the analysis, and the other calls with their outputs.
type Evidence = (Revision, Calls, Vec<Option<Revision>>);

impl Default for OpenWork {
    fn default() -> OpenWork {
        OpenWork::new(Work::default(), false)
    }
}

impl OpenWork {
    pub fn new(work: Work, is_example: bool) -> OpenWork {
        let suite_of = |id| if id == TEST { &work.suite[..] } else { &[] };
        let documents = work.files.into_iter_enumerated().map(|(id, file)| Document::in_suite(file, suite_of(id)));
        let mut open = OpenWork {
            documents: documents.map(Rc::new).collect(),
            nothing: Rc::default(),
            suite: work.suite,
            log: work.log.and_then(OpenLog::new),
            collection: work.collection.and_then(|stored| OpenCollection::new(stored, work.settings.listed).ok()),
            calls: work.settings.calls,
            emptied: None,
            is_example,
            analysis: Rc::default(),
            mending: Rc::default(),
        };
        if open.calls.slots.is_empty() {
            open.calls = Calls { slots: index_vec![Slot::new(FIRST_OUTPUT)], count: 1, ..Calls::default() };
        }
        open.align_slots();
        open.recognise_excerpts();
        open
    }

    /// Of the settings, it has only the calls and what is chosen in the collection.
    pub fn to_work(&self) -> Work {
        Work {
            files: self.documents.iter().map(|document| document.file()).collect(),
            suite: self.suite.clone(),
            log: self.log.as_ref().map(OpenLog::to_log),
            collection: self.collection.as_ref().map(|open| open.stored.clone()),
            settings: Settings {
                calls: self.calls.clone(),
                listed: self.collection.as_ref().map(|open| open.choice.clone()).unwrap_or_default(),
                ..Settings::default()
            },
            ..Work::default()
        }
    }

    pub fn document(&self, id: FileId) -> &Rc<Document> {
        self.documents.get(id).unwrap_or(&self.nothing)
    }

    pub fn test(&self) -> &Rc<Document> {
        self.document(TEST)
    }

    pub fn calls(&self) -> &Calls {
        &self.calls
    }

    pub fn log(&self) -> Option<&OpenLog> {
        self.log.as_ref()
    }

    pub fn collection(&self) -> Option<&OpenCollection> {
        self.collection.as_ref()
    }

    pub fn is_example(&self) -> bool {
        self.is_example
    }

    /// Of the test and the chosen output, in bytes.
    pub fn size(&self) -> usize {
        self.test().text().len() + self.document(self.calls.output()).text().len()
    }

    pub fn files_shared_with(&self, other: &OpenWork) -> Vec<FileId> {
        let ids = [TEST].into_iter().chain(self.calls.slots.iter().map(|slot| slot.output));
        ids.filter(|&id| self.document(id).revision == other.document(id).revision).collect()
    }

    pub fn chosen(&self) -> &Slot {
        &self.calls.slots[self.calls.chosen]
    }

    /// `None` for the one slot of a log or of a test with no call, and for a slot that has lost its call.
    pub fn call(&self, slot: SlotId) -> Option<&Call> {
        self.test().script().calls.raw.get(slot.index()).filter(|_| self.log.is_none() && !self.is_pair())
    }

    pub fn check(&self, slot: SlotId) -> Check {
        match &self.log {
            Some(log) => log.run.check(self.test()),
            None => {
                let (call, Slot { flags, ignores_suite, .. }) = (self.call(slot), &self.calls.slots[slot]);
                let own = call.filter(|_| *ignores_suite).map(|call| lit::join_words(&call.flags_without_suite()));
                Check::new(self.test(), call, flags.as_deref().or(own.as_deref()))
            }
        }
    }

    /// Of the test with the chosen call's output.
    pub fn analysis(&self) -> Rc<Analysis> {
        self.analysis.get(self.question(), || {
            let verdicts = match &self.log {
                Some(log) => Verdicts::Log(log.run.clone()),
                None if self.is_pair() => Verdicts::Versions,
                None if self.has_call(self.calls.chosen) => Verdicts::Matcher,
                None => Verdicts::None,
            };
            let (test, output) = (self.test(), self.document(self.calls.output()));
            Analysis::new(Rc::clone(test), Rc::clone(output), self.check(self.calls.chosen), verdicts)
        })
    }

    fn question(&self) -> Question {
        let (slot, failure) = (self.chosen(), self.log.as_ref().map(|log| log.run.revision));
        let [test, output] = [TEST, slot.output].map(|id| self.document(id).revision);
        (test, output, self.calls.chosen, slot.flags.clone(), slot.ignores_suite, failure, self.is_pair())
    }

    /// The repairs for the chosen call, or why there are none. An output whose call is in doubt is no evidence.
    pub fn mending(&self) -> Rc<Result<Mending, &'static str>> {
        let analysis = self.analysis();
        let output = |slot: SlotId| {
            let is_own = self.has_output(slot) && !self.is_stale(slot) && !self.calls.slots[slot].is_guess;
            is_own.then(|| Rc::clone(self.document(self.calls.slots[slot].output)))
        };
        let others = || self.call_slots().filter(|&slot| slot != self.calls.chosen);
        let revisions = others().map(|slot| output(slot).map(|it| it.revision)).collect();
        self.mending.get((analysis.revision, self.calls.clone(), revisions), || {
            match self.is_stale(self.calls.chosen) {
                true => Err("the output is stale"),
                false => Mending::new(analysis, others().map(|slot| (self.check(slot), output(slot))).collect()),
            }
        })
    }

    /// What is known of the rest of the text is kept, unless something else still holds the document.
    pub fn edit(&mut self, id: FileId, edit: &Edit) {
        self.mending.take_if(|_, _| true);
        let analysis = self.analysis.take_if(|_, _| true).and_then(Rc::into_inner);
        let inheritance = analysis.and_then(Inheritance::of);
        let mut old = Rc::clone(self.document(id));
        self.put(id, Rc::clone(&self.nothing));
        let gone = Span { start: old.offset(edit.from), end: old.offset(edit.to) };
        let (new, reach) = Document::edited(&mut old, gone, &edit.insert);
        if id == TEST {
            self.emptied = self.emptied.take().or(Some(Rc::clone(&old))).filter(|_| new.text().trim_start().is_empty());
        }
        self.put(id, Rc::new(new));
        self.is_example = false;
        self.align_slots();
        self.recognise_excerpts();
        if let Some((inheritance, reach)) = inheritance.zip(reach) {
            let splice = Splice::new(old.text(), gone, edit.insert.len());
            inheritance.pass_to(&self.analysis(), (&old, self.document(id)), splice, reach);
        }
    }

    pub fn set_flags(&mut self, output: FileId, flags: Option<String>) {
        self.calls.slot_of(output).into_iter().for_each(|slot| slot.flags = flags.clone());
        self.is_example = false;
    }

    pub fn use_suite(&mut self, is_used: bool) {
        self.calls.slots.iter_mut().for_each(|slot| slot.ignores_suite = !is_used);
    }

    /// Those that the user brought or typed, the chosen one first.
    fn outputs(&self) -> Vec<Rc<Document>> {
        let others = self.calls.slots.iter().map(|slot| slot.output).filter(|&id| id != self.calls.output());
        let all = [self.calls.output()].into_iter().chain(others).map(|id| self.document(id));
        all.filter(|output| output.exists() && !output.is_excerpt()).cloned().collect()
    }

    /// Nothing but the suite's settings.
    fn blank(&self) -> OpenWork {
        OpenWork { suite: self.suite.clone(), is_example: self.is_example, ..OpenWork::default() }
    }

    fn start_test(&mut self, test: &Rc<Document>) {
        *self = self.blank();
        self.put(TEST, Rc::new(Document::in_suite(test.file(), &self.suite)));
        self.align_slots();
    }

    fn put(&mut self, id: FileId, document: Rc<Document>) {
        if id == TEST {
            self.note_code();
        }
        self.documents.resize(self.documents.len().max(id.index() + 1), Rc::clone(&self.nothing));
        self.documents[id] = document;
    }
}
