//! A dump of passes: one function, at one step beside an earlier one.

use std::rc::Rc;
use std::sync::Arc;

use super::{Content, OpenCollection, derived};
use crate::analysis::{Document, File, Pane};
use crate::review::{self, Blame, Dump, PassEffect, Timeline};
use crate::storage::{ListChoice, TEST};
use crate::viewer::cached::Cached;
use crate::viewer::work::OpenWork;

pub struct Passes {
    file: Arc<File>,
    pub dump: Dump,
    pub test: Option<Document>,
    timeline: Cached<usize, Timeline>,
    blame: Cached<usize, Option<Vec<Blame>>>,
}

impl Passes {
    pub fn new(file: Arc<File>, test: Option<&File>) -> Result<Passes, String> {
        let dump = Dump::read(&file.text);
        if dump.functions.is_empty() {
            return Err("no function follows any of its `IR Dump` banners".into());
        }
        Ok(Passes {
            file,
            dump,
            test: test.cloned().map(Document::new),
            timeline: Cached::default(),
            blame: Cached::default(),
        })
    }

    pub fn timeline(&self, function: usize) -> Rc<Timeline> {
        let function = function.min(self.dump.functions.len() - 1);
        self.timeline.get(function, || Timeline::new(&self.file.text, &self.dump, function))
    }

    pub fn blame(&self, function: usize) -> Rc<Option<Vec<Blame>>> {
        self.blame.get(function, || review::blame(&self.timeline(function), self.test.as_ref()?))
    }

    /// Of the first few from `start` on, the first that fails its test.
    pub fn first_function(&self, start: usize) -> usize {
        let mut tried = (start..self.dump.functions.len()).take(if self.test.is_some() { 16 } else { 0 });
        tried.find(|&at| self.blame(at).iter().flatten().count() > 0).unwrap_or(start)
    }
}

impl ListChoice {
    /// The steps whose texts the two editors hold.
    pub fn steps(&self) -> [Option<usize>; 2] {
        match self.base {
            Some(base) if base != self.item => [Some(base.min(self.item)), Some(base.max(self.item))],
            _ => [self.item.checked_sub(1), Some(self.item)],
        }
    }
}

impl OpenWork {
    /// At the first pass that changed it.
    pub(super) fn show_function(&mut self, passes: &Passes, function: usize) {
        let is_change = |step: &review::Step| step.effect.is_change() && step.effect != PassEffect::First;
        let item = passes.timeline(function).steps.iter().position(is_change).unwrap_or_default();
        self.show_step(passes, ListChoice { item, function, ..ListChoice::default() });
    }

    pub(super) fn show_step(&mut self, passes: &Passes, choice: ListChoice) {
        let (timeline, held) =
            (passes.timeline(choice.function), [TEST, self.calls.output()].map(|id| Rc::clone(self.document(id))));
        let document = |step: Option<usize>| {
            let Some(step) = step.and_then(|at| timeline.steps.get(at)) else { return Rc::default() };
            let (name, text) = (format!("after {}", step.pass), step.file.source.given());
            // The text after one step is the text before the next, and has been read.
            held.iter()
                .find(|it| it.is_excerpt() && it.name == name && it.text() == text)
                .cloned()
                .unwrap_or_else(|| derived(&name, text))
        };
        self.show_pair(choice.steps().map(document));
        self.collection.iter_mut().for_each(|open| open.choice = choice.clone());
    }

    /// The timeline, and the step whose text a pane holds.
    pub fn step_in(&self, pane: Pane) -> Option<(Rc<Timeline>, usize)> {
        let OpenCollection { content, choice, .. } = self.collection.as_ref()?;
        let Content::Dump(passes) = &**content else { return None };
        let (timeline, id) =
            (passes.timeline(choice.function), if pane == Pane::Test { TEST } else { self.calls.output() });
        let step = choice.steps()[pane as usize]
            .filter(|&step| step < timeline.steps.len() && self.document(id).is_excerpt())?;
        Some((timeline, step))
    }

    /// Where a statement of some step stands in the editors.
    pub fn find_statement(&self, step: usize, offset: u32) -> Option<(Pane, u32)> {
        [Pane::Output, Pane::Test].into_iter().find_map(|pane| {
            let (timeline, shown) = self.step_in(pane)?;
            Some((pane, timeline.follow(step, offset, shown)?))
        })
    }
}
