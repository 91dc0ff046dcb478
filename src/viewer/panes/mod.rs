//! One presenter for each thing on screen. Each sees only the state that it needs, and gives plain data that is
//! ready to draw, of only what is in view. Offsets count UTF-16 units. In messages, `backticks` mark code.

mod calls;
pub mod colouring;
mod editor;
mod graph;
mod held_marks;
mod highlights;
pub mod list;
mod listing;
mod marks;
mod preview;
mod problems;
mod remarks;
mod repairs;
mod strength;
mod verdict;

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::action::Edit;
use super::graphs::Graphs;
use super::search::Search;
use super::selection::Selection;
use super::work::OpenWork;
use crate::analysis::{Analysis, Pane};
use held_marks::HeldMarks;
pub use held_marks::MarkChange;
use list::{Folding, List};
pub use {calls::*, colouring::TextRun, editor::TestKind, graph::*, highlights::*, listing::*, marks::*};
pub use {
    preview::*,
    problems::*,
    remarks::*,
    repairs::{RepairOffer, RepairSummary},
    strength::*,
    verdict::*,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Calls(Calls),
    Verdict(Option<Verdict>),
    Remarks(Vec<Remark>),
    Kind(TestKind),
    Marks(Pane, MarkChange),
    Listing(Listing),
    Problems(Problems),
    Strength(Option<Strength>),
    List(Option<List>),
    Changes(Option<List>),
    Menu(GraphMenu),
    Scene(usize, Option<Scene>),
    Items(usize, Vec<String>),
    Highlights(Box<Highlights>),
    /// What is pinned, as the element's `select` attribute spells it.
    Selected(Option<String>),
}

/// What concerns one pane alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PaneAction {
    /// More places of a problem or, with `None`, more problems.
    ShowMore(Option<usize>),
    /// Looks for repairs from now on, however large the texts are.
    FindRepairs,
    /// Asks for a preview of an offer's repairs.
    Repair(Vec<usize>),
    Strength(StrengthAction),
}

/// In the order of their cost, so that large texts can show the early ones first.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Reads only the RUN lines.
    Calls,
    /// Matches, but reads no IR.
    Verdict,
    Rest,
    /// All that the pointer can change.
    Highlights,
}

pub struct State<'a> {
    pub analysis: &'a Analysis,
    pub work: &'a OpenWork,
    pub search: &'a Search,
    pub graphs: &'a Graphs,
    pub selection: &'a Selection,
    pub folding: &'a Folding,
}

#[derive(Default)]
pub struct Panes {
    windows: Windows,
    problems: ProblemsPane,
    strength: StrengthPane,
    marks: [HeldMarks; 2],
    /// The last content of each other kind, and for each picture.
    sent: FxHashMap<(Discriminant<Content>, usize), Content>,
}

impl Panes {
    /// What differs from the last time.
    pub fn present(&mut self, stage: Stage, state: &State) -> Vec<Content> {
        let mut contents = self.contents(stage, state);
        contents.retain(|content| {
            let place = match content {
                Content::Marks(..) => return true,
                Content::Scene(side, _) | Content::Items(side, _) => *side,
                _ => 0,
            };
            let key = (discriminant(content), place);
            let is_new = self.sent.get(&key) != Some(content);
            self.sent.extend(is_new.then(|| (key, content.clone())));
            is_new
        });
        contents
    }

    fn contents(&mut self, stage: Stage, state: &State) -> Vec<Content> {
        let &State { analysis, work, search, graphs, selection, folding } = state;
        match stage {
            Stage::Calls => vec![Content::Calls(Calls::new(work, &analysis.check))],
            Stage::Verdict => vec![Content::Verdict(Verdict::new(analysis, work))],
            Stage::Rest => {
                let (shown, overlay) = (graphs.shown(analysis), self.overlay(analysis, search));
                let mut contents = vec![
                    Content::Remarks(remarks(analysis, work)),
                    Content::Kind(TestKind::new(analysis)),
                    Content::Listing(Listing::new(analysis, search)),
                    Content::Problems(self.problems.present(analysis, work)),
                    Content::Strength(self.strength.present(analysis)),
                    Content::List(list::list(state)),
                    Content::Changes(
                        shown
                            .compares_texts()
                            .then(|| list::changes_in_view(analysis, selection.line(analysis), folding)),
                    ),
                    Content::Menu(GraphMenu::new(&shown, graphs)),
                    Content::Selected(selection.pinned().map(|location| shown.spell(location))),
                ];
                for side in 0..2 {
                    contents.push(Content::Scene(side, Scene::new(&shown, graphs, overlay, side)));
                    contents.push(Content::Items(side, items(&shown, graphs.windows[side], overlay, side)));
                }
                let marks = Pane::BOTH.map(|pane| editor::marks(self.windows.marker(analysis, pane), &shown, overlay));
                for ((pane, marks), held) in Pane::BOTH.into_iter().zip(marks).zip(&mut self.marks) {
                    contents.extend(held.change(marks, analysis.document(pane)).map(|it| Content::Marks(pane, it)));
                }
                contents
            }
            Stage::Highlights => {
                vec![Content::Highlights(
                    Highlights::new(&graphs.shown(analysis), selection, search, &self.windows).into(),
                )]
            }
        }
    }

    pub fn overlay<'a>(&'a self, analysis: &Analysis, search: &'a Search) -> Overlay<'a> {
        Overlay { search, unnoticed: self.strength.unnoticed(analysis) }
    }

    /// Gives the change that the action asks to see, if it does.
    pub fn apply(&mut self, action: PaneAction, work: &OpenWork) -> Option<Result<Preview, String>> {
        match action {
            PaneAction::ShowMore(problem) => self.problems.show_more(problem),
            PaneAction::Strength(action) => return self.strength.apply(action, &work.analysis()),
            PaneAction::FindRepairs => self.problems.always_repairs = true,
            PaneAction::Repair(chosen) => {
                return Some(repairs::preview(&work.analysis(), (*work.mending()).as_ref().ok()?, chosen));
            }
        }
        None
    }

    /// `None` until the page has said what is in view of another text.
    pub fn set_window(&mut self, pane: Pane, window: Option<(u32, u32)>) {
        self.windows.0[pane as usize] = window;
    }

    /// An editor's marks and its window move with its text. The highlights are few, and are sent again.
    pub fn follow(&mut self, pane: Pane, edit: &Edit) {
        self.windows.follow(pane, edit);
        self.marks[pane as usize].follow(edit);
        self.sent.retain(|_, content| !matches!(content, Content::Highlights(_)));
    }

    /// Has all the editors' marks sent again. An editor loses its marks with its text, and the page drops those
    /// that arrive while it holds a later edit.
    pub fn forget_marks(&mut self) {
        self.marks = Default::default();
        self.sent.retain(|_, content| !matches!(content, Content::Highlights(_)));
    }
}
