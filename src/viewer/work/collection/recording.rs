//! A recording: one of its tests with the recorded outputs, and the patch of all that was accepted or edited.

use std::rc::Rc;

use super::{Content, OpenCollection, derived};
use crate::analysis::{Document, File, Log, Pane};
use crate::filecheck::Options;
use crate::lit::{self, FailureKind, RecordedCall};
use crate::storage::{SlotId, TEST};
use crate::triage::{Patch, Run};
use crate::viewer::work::OpenWork;

impl OpenWork {
    pub(super) fn show_recorded(&mut self, run: &Run, at: usize) {
        let Some(mut open) = self.with_edits_kept() else { return };
        let recorded = &run.tests[at];
        let bytes = recorded.text.as_ref().and_then(|text| text.unpack()).unwrap_or_default();
        let test = derived(&recorded.path, &String::from_utf8_lossy(&bytes));
        let edited = open.stored.edited.iter().find(|file| file.name == recorded.name);
        let edited = edited.map(|file| Rc::new(Document::new(File { name: recorded.path.clone(), ..file.clone() })));
        *self = OpenWork { is_example: self.is_example, ..OpenWork::default() };
        let is_mismatch =
            recorded.failure().is_some_and(|it| it.kind == FailureKind::Mismatch) && !recorded.calls.is_empty();
        match (!is_mismatch).then(|| Log::read(&recorded.as_log())).flatten() {
            Some(log) => {
                self.start_log(log, false);
                self.add_logged_test(&test);
            }
            None => {
                self.start_test(&test);
                recorded.calls.iter().for_each(|call| self.put_recorded(call));
                let slots = self.call_slots().collect::<Vec<_>>();
                let fails = |&slot: &SlotId| {
                    self.choose(slot);
                    self.analysis().wants_repair()
                };
                let first = slots.into_iter().find(fails);
                self.choose(first.unwrap_or_default());
            }
        }
        edited.into_iter().for_each(|edited| self.put(TEST, edited));
        self.align_slots();
        open.choice.item = at;
        self.collection = Some(open);
    }

    /// With the flags that it really had.
    fn put_recorded(&mut self, recorded: &RecordedCall) {
        let (Some(bytes), options) = (recorded.input.unpack(), Options::parse(&recorded.flags).ok()) else { return };
        let (test, prefixes) = (Rc::clone(self.test()), options.as_ref().map(Options::prefixes));
        let on_line = |slot: &SlotId| {
            let line = self.call(*slot).map(|call| test.line_number(call.span.start));
            !self.has_output(*slot) && (line.is_none() || line == recorded.line)
        };
        let slot =
            self.call_slots().filter(on_line).min_by_key(|&slot| Some(self.check(slot).prefixes.check) != prefixes);
        let slot = slot.unwrap_or_else(|| self.spare_slot());
        let file = File::new("recorded", String::from_utf8_lossy(&bytes).into_owned(), Some(bytes));
        self.put_output(slot, Rc::new(Document::new(File { is_excerpt: true, ..file })));
        if self.check(slot).options.ok() != options {
            self.calls.slots[slot].flags = Some(lit::join_words(&recorded.flags));
        }
    }

    /// The collection, with the test in view among the edited ones if it differs from its recording.
    pub fn with_edits_kept(&self) -> Option<OpenCollection> {
        let mut open = self.collection.clone()?;
        let (Content::Recording(run), test) = (&*Rc::clone(&open.content), self.test()) else { return Some(open) };
        let is_whole = self.log.as_ref().is_none_or(|log| !log.run.is_excerpt(Pane::Test));
        if let Some(recorded) = run.tests.get(open.choice.item).filter(|it| it.path == test.name && is_whole) {
            let is_edited =
                run.text(open.choice.item).is_some_and(|text| File::new("", text, None).text != test.text());
            open.stored.edited.retain(|file| file.name != recorded.name);
            open.stored.edited.extend(is_edited.then(|| File { name: recorded.name.clone(), ..test.file() }));
        }
        Some(open)
    }

    pub fn accept_causes(&mut self, causes: &[usize], is_accepted: bool) {
        let Some(open) = &mut self.collection else { return };
        open.choice.accepted.retain(|cause| !causes.contains(cause));
        open.choice.accepted.extend(causes.iter().filter(|_| is_accepted));
    }

    /// `progress` is called after each test.
    pub fn patch(&self, progress: &mut dyn FnMut()) -> Option<Patch> {
        let OpenCollection { stored, choice, content } = self.with_edits_kept()?;
        let Content::Recording(run) = &*content else { return None };
        let edited = |name: &str| stored.edited.iter().find(|file| file.name == name).map(|file| file.text.as_str());
        Some(run.patch(&choice.accepted, edited, progress))
    }
}
