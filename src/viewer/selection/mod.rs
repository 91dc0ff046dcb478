//! The one selection: what is pinned, what is pointed at, and where the caret is.
//!
//! A [`Location`] is a place, and its [`Highlight`] is all that it relates to, in no pane's terms.

mod captions;
mod directives;
mod following;
mod highlight;
mod location;
mod spelling;
mod variables;
mod walk;

use super::graphs::{Graphs, Shown};
use crate::analysis::{Analysis, Pane};
use crate::cfg::relations::Element;
use crate::ir::BlockId;
use crate::storage::Pinned;
pub use highlight::Highlight;
pub use location::Location;

/// The part of the page that the user is acting in, which must not be scrolled under them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Editor(Pane),
    Picture(usize),
    Elsewhere,
}

#[derive(Default)]
pub struct Selection {
    pinned: Option<Location>,
    pub pointed: Option<(Location, Origin)>,
    /// Shows while nothing is pinned or pointed at.
    caret: Option<Location>,
    /// Set while the selection waits to be brought into view.
    unrevealed: Option<Origin>,
    /// Whether the last step along an edge went against it.
    walked_up: bool,
}

impl Selection {
    pub fn pinned(&self) -> Option<Location> {
        self.pinned
    }

    /// What is pinned, or else where the caret is.
    pub fn settled(&self) -> Option<Location> {
        self.pinned.or(self.caret)
    }

    /// The number of the line that is pinned, or has the caret.
    pub fn line(&self, analysis: &Analysis) -> Option<(Pane, u32)> {
        self.settled()
            .map(|it| it.position(analysis))
            .map(|(pane, offset)| (pane, analysis.document(pane).line_number(offset)))
    }

    pub fn clear(&mut self) {
        (self.pinned, self.pointed, self.caret) = (None, None, None);
    }

    /// A click on a place that relates to nothing pins nothing.
    pub fn pin(&mut self, location: Location, origin: Origin, analysis: &Analysis, graphs: &mut Graphs) {
        self.clear();
        following::follow(location, analysis, graphs);
        if origin == Origin::Elsewhere || !graphs.shown(analysis).highlight(location).is_empty() {
            (self.pinned, self.unrevealed) = (Some(location), Some(origin));
        }
    }

    pub fn select(&mut self, spelled: &str, analysis: &Analysis, graphs: &mut Graphs) {
        match graphs.shown(analysis).parse_location(spelled) {
            Some(location) => self.pin(location, Origin::Elsewhere, analysis, graphs),
            None => self.clear(),
        }
    }

    /// Typing scrolls nothing.
    pub fn move_caret(&mut self, pane: Pane, unit: u32, is_typing: bool, analysis: &Analysis, graphs: &mut Graphs) {
        let document = analysis.document(pane);
        let offset = document.offset(unit);
        // A caret just after a word is still on that word.
        let is_past_word = document.text().as_bytes().get(offset as usize).is_none_or(|byte| b" \n,)".contains(byte));
        let location = Location::Text(pane, offset.saturating_sub(is_past_word.into()).max(document.row(offset).start));
        self.clear();
        following::follow(location, analysis, graphs);
        (self.caret, self.unrevealed) = (Some(location), (!is_typing).then_some(Origin::Editor(pane)));
    }

    /// Leaves the graphs as they are: the user may have turned to another after pinning.
    pub fn restore(&mut self, pinned: &Pinned, reveals: bool, shown: &Shown) {
        self.pinned = Location::of_pinned(pinned, shown);
        self.unrevealed = reveals.then_some(Origin::Elsewhere);
    }

    pub fn to_pinned(&self, analysis: &Analysis) -> Option<Pinned> {
        self.pinned?.to_pinned(analysis)
    }

    pub fn ask_to_reveal(&mut self) {
        self.unrevealed = Some(Origin::Elsewhere);
    }

    pub fn take_unrevealed(&mut self) -> Option<(Location, Origin)> {
        let origin = self.unrevealed.take()?;
        Some((self.settled()?, origin))
    }

    /// The picture and the element in it that the selection is, or stands for there.
    fn element(&self, shown: &Shown) -> Option<(usize, Element)> {
        let elements = shown.highlight(self.settled()?).elements.into_iter();
        let mut drawn = elements.filter(|(_, element, _)| !matches!(element, Element::Value(_)));
        drawn.find_map(|(address, element, _)| Some((shown.side_of(address)?, element)))
    }

    /// That of a value is the one that defines it.
    pub fn block(&self, shown: &Shown) -> Option<(usize, BlockId)> {
        if let Some(&(address, Element::Value(value), _)) = shown.highlight(self.settled()?).elements.first()
            && let Some(side) = shown.side_of(address)
        {
            let (graph, start) = (&shown.graphs[side], |span: crate::text::Span| span.start);
            let definition = graph.module().values[value].definition.map(start);
            let own = graph.function().blocks.position(|it| definition.is_some_and(|at| it.span.contains(at)));
            return Some((side, own.unwrap_or_default()));
        }
        let (side, element) = self.element(shown)?;
        match element {
            Element::Block(block) | Element::Instruction(block, _) | Element::Incoming(block, ..) => {
                Some((side, block))
            }
            Element::Edge(edge) => Some((side, shown.graphs[side].function().edges[edge].from)),
            Element::Value(_) => None,
        }
    }
}
