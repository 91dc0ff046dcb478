//! One function through the passes of a dump.

use std::rc::Rc;

use serde::Serialize;

use super::dump::{Dump, Shown, When};
use super::snapshot::snapshot;
use crate::compare::{ChangeKind, Ties, Versions};
use crate::ir::{FunctionId, Origin};
use crate::test_file::TestFile;
use crate::text::SharedSort;

/// What a pass did to a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PassEffect {
    /// The dump first shows the function here.
    First,
    /// Nothing.
    Unchanged,
    /// Only names, numbers or spellings are other.
    Renamed,
    /// It changed instructions or the signature, and left the blocks and edges.
    Code,
    /// It changed blocks or edges.
    Graph,
    /// The function is now in another language.
    Lowered,
    /// The function is gone.
    Deleted,
}

pub struct Step {
    pub pass: String,
    /// Of its banner in the dump.
    pub line: u32,
    pub effect: PassEffect,
    /// How many statements differ.
    pub changes: usize,
    /// The function after it.
    pub file: Rc<TestFile<'static>>,
    /// Whether the dump shows only a loop, so that the rest is as it was last seen.
    pub is_partial: bool,
    /// Whether the loop passes before it may have made some of its changes, outside their loops.
    pub is_unsure: bool,
    /// To the step before, where the text is other and the language the same.
    ties: Option<Ties>,
}

pub struct Timeline {
    pub function: String,
    pub steps: Vec<Step>,
}

/// What happened to a statement, and where it stands after that step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub step: usize,
    pub kind: ChangeKind,
    pub offset: Option<u32>,
}

impl PassEffect {
    pub(crate) fn is_change(self) -> bool {
        !matches!(self, PassEffect::Unchanged | PassEffect::Renamed)
    }
}

impl Timeline {
    /// `function` is an index into the dump's.
    pub fn new(text: &str, dump: &Dump, function: usize) -> Timeline {
        let (name, own) = &dump.functions[function];
        let first = own.first().map_or(0, |it| it.0);
        let mut sightings: Vec<(usize, Shown)> =
            own.iter().chain(dump.of_module.iter().filter(|it| it.0 > first)).copied().collect();
        sightings.sort_stably_by(|it| it.0);
        sightings.dedup_by(|later, kept| {
            later.0 == kept.0
                && (kept.1 != Shown::Unchanged || {
                    kept.1 = later.1;
                    true
                })
        });
        let mut timeline = Timeline { function: name.clone(), steps: Vec::new() };
        // The pass that has started, and whose result has not been seen.
        let mut running: Option<(&str, u32)> = None;
        for (at, shown) in sightings {
            let (section, before) = (&dump.sections[at], timeline.steps.last().map(|step| Rc::clone(&step.file)));
            let before = before.as_ref().map_or("", |file| file.source.given());
            let after = snapshot(text, section, shown, name, before).unwrap_or_default();
            let (own, is_partial) = ((section.pass.as_str(), section.line), matches!(shown, Shown::Loop(_)));
            match (section.when, running.take()) {
                _ if before.is_empty() && after.is_empty() => {}
                (When::After, _) => timeline.push(own, after, is_partial),
                (_, Some(pass)) => timeline.push(pass, after, is_partial),
                _ if before.is_empty() => timeline.push(("Start", section.line), after, is_partial),
                _ if after == before => {}
                _ if is_partial || !timeline.complete_loop_pass(&after) => {
                    timeline.push(("Between passes", section.line), after, is_partial)
                }
                _ => {}
            }
            running = (section.when == When::Before).then_some(own);
        }
        timeline
    }

    /// The steps since the function was last shown whole.
    fn partial_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().rev().take_while(|step| step.is_partial)
    }

    /// Gives the last loop pass that changed anything the whole function, which shows what it did outside its loop.
    fn complete_loop_pass(&mut self, whole: &str) -> bool {
        let Some(since) = self.partial_steps().position(|step| step.effect != PassEffect::Unchanged) else {
            return false;
        };
        for step in self.steps.split_off(self.steps.len() - 1 - since) {
            self.push((&step.pass, step.line), whole.to_owned(), false);
            self.steps.last_mut().expect("one was added").is_unsure = false;
        }
        true
    }

    fn push(&mut self, (pass, line): (&str, u32), text: String, is_partial: bool) {
        let before = self.steps.last().map(|step| &step.file);
        let file =
            before.filter(|it| it.source.given() == text).cloned().unwrap_or_else(|| Rc::new(TestFile::new("", text)));
        let (effect, ties) = match before {
            Some(before) if Rc::ptr_eq(before, &file) => (PassEffect::Unchanged, None),
            _ if file.source.given().is_empty() => (PassEffect::Deleted, None),
            Some(before) if !before.source.given().is_empty() => judge([before, &file]),
            _ => (PassEffect::First, None),
        };
        let is_unsure =
            !is_partial && effect.is_change() && self.partial_steps().any(|step| step.effect != PassEffect::Unchanged);
        let changes = ties.as_ref().map_or(0, Ties::changes);
        self.steps.push(Step { pass: pass.to_owned(), line, effect, changes, file, is_partial, is_unsure, ties });
    }

    /// Where a statement of one step's text stands in another's, if it is there.
    pub fn follow(&self, from: usize, offset: u32, to: usize) -> Option<u32> {
        let (steps, side): (Vec<usize>, _) =
            if from < to { ((from + 1..=to).collect(), 0) } else { ((to + 1..=from).rev().collect(), 1) };
        steps.into_iter().try_fold(offset, |offset, at| self.cross(at, side, offset).1)
    }

    /// Takes a statement from one side of a step to the other.
    fn cross(&self, step: usize, side: usize, offset: u32) -> (Option<ChangeKind>, Option<u32>) {
        let lone = Some([ChangeKind::Removed, ChangeKind::Added][side]);
        match &self.steps[step].ties {
            None if self.steps[step].effect == PassEffect::Unchanged => (None, Some(offset)),
            None => (lone, None),
            Some(ties) => {
                ties.at(side, offset).map_or((lone, None), |tie| (tie.change, tie.other.map(|span| span.start)))
            }
        }
    }

    /// The steps that made, changed and removed the instruction or the label at an offset of a step's text.
    pub fn history(&self, step: usize, offset: u32) -> Vec<Event> {
        let (mut events, mut here) = (Vec::new(), Some(offset));
        for at in (0..=step).rev() {
            let Some(offset) = here else { break };
            let (kind, earlier) = self.cross(at, 1, offset);
            events.extend(kind.map(|kind| Event { step: at, kind, offset: here }));
            here = earlier;
        }
        events.reverse();
        here = Some(offset);
        for at in step + 1..self.steps.len() {
            let Some(offset) = here else { break };
            let (kind, later) = self.cross(at, 0, offset);
            events.extend(kind.map(|kind| Event { step: at, kind, offset: later }));
            here = later;
        }
        events
    }
}

fn judge(files: [&TestFile; 2]) -> (PassEffect, Option<Ties>) {
    let body =
        |file: &TestFile| -> Option<FunctionId> { file.module().functions.position(|it| it.origin == Origin::Code) };
    let [Some(before), Some(after)] = files.map(body) else { return (PassEffect::Code, None) };
    let functions = [&files[0].module().functions[before], &files[1].module().functions[after]];
    if functions[0].language != functions[1].language {
        return (PassEffect::Lowered, None);
    }
    let ties = Versions::new(files).ties([before, after]);
    let sides = ties.comparison(functions).sides;
    let has_other_edge = sides.iter().flat_map(|side| &side.edges).any(|edge| edge.other.is_none());
    let blocks = |file: &TestFile| file.module().functions.iter().map(|it| it.blocks.len()).sum::<usize>();
    let effect = match ties.changes() {
        0 => PassEffect::Renamed,
        _ if has_other_edge || blocks(files[0]) != blocks(files[1]) => PassEffect::Graph,
        _ => PassEffect::Code,
    };
    (effect, Some(ties))
}
