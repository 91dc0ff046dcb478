//! The one selection: what is pinned, what is pointed at, and where the caret is.
//!
//! A [`Location`] is a place. [`highlight`] finds all that it relates to, in no pane's terms, and [`lights`]
//! turns that into what each pane shows.

mod captions;
mod directives;
mod following;
mod highlight;
mod lights;
mod spelling;
mod walk;

use super::Viewer;
use super::action::Target;
use super::cached::Cached;
use super::document::Revision;
use super::graphs::Address;
use crate::cfg::relations::{self, Element};
use crate::filecheck::Variable;
use crate::ir::BlockId;
use crate::layout::Part;
use crate::work::Pane;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Location {
    Text(Pane, u32),
    /// An edge here stands for its line in the picture: all the edges between its two blocks.
    Element(Address, Element),
}

/// The part of the page that the user is acting in, which must not be scrolled under them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Editor(Pane),
    Picture(usize),
    Elsewhere,
}

#[derive(Default)]
pub struct Selection {
    pinned: Option<Location>,
    pointed: Option<(Location, Origin)>,
    /// Shows while nothing is pinned or pointed at.
    caret: Option<Location>,
    /// Set while the selection waits to be brought into view.
    unrevealed: Option<Origin>,
    /// Whether the last step along an edge went against it.
    walked_up: bool,
    variables: Cached<(Revision, Vec<String>), Vec<Variable>>,
}

impl Selection {
    fn settled(&self) -> Option<Location> {
        self.pinned.or(self.caret)
    }
}

fn origin(target: &Target) -> Origin {
    match *target {
        Target::Text(pane, _) => Origin::Editor(pane),
        Target::Part(side, _) => Origin::Picture(side),
        Target::Hit(_) | Target::Quoted(..) => Origin::Elsewhere,
    }
}

impl Viewer {
    fn location(&self, target: &Target) -> Option<Location> {
        match target {
            Target::Text(pane, unit) | Target::Quoted(pane, unit) => {
                Some(Location::Text(*pane, self.document(*pane).offset(*unit)))
            }
            Target::Hit(index) => Some(Location::Text(self.settings.searched, self.hit_offset(*index)?)),
            Target::Part(side, part) => self.location_of_part(*side, part.parse().ok()?),
        }
    }

    /// A part may name something that an edit has since removed, so each id is checked.
    fn location_of_part(&self, side: usize, part: Part) -> Option<Location> {
        let shown = self.shown().into_iter().nth(side)?;
        let blocks = &shown.function().blocks;
        let element = match part {
            Part::Block(block) | Part::Fold(block) => blocks.get(block).map(|_| Element::Block(block)),
            Part::Edge(edge) => {
                shown.function().edges.get(edge)?;
                relations::parallel(shown.function(), edge).next().map(Element::Edge)
            }
            Part::Row(block, row) => blocks.get(block)?.instructions.get(row).map(|_| Element::Instruction(block, row)),
            Part::Incoming(block, phi, operand) => {
                blocks.get(block)?.phis.get(phi)?.incoming.get(operand).map(|_| Element::Incoming(block, phi, operand))
            }
            Part::Token(block, ..) => {
                blocks.get(block)?;
                return Some(Location::Text(shown.address.0, shown.picture.as_ref().ok()?.token_span(part)?.start));
            }
            Part::Region(_) => None,
        };
        Some(Location::Element(shown.address, element?))
    }

    /// Another run may give the blocks of Expected other ids.
    pub(super) fn unpin_expected(&mut self) {
        let is_expected = |location: Location| match location {
            Location::Element((Pane::Test, id), _) => {
                self.test().module().functions.get(id).is_none_or(|it| it.origin != crate::ir::Origin::Code)
            }
            _ => false,
        };
        if self.selection.pinned.into_iter().chain(self.selection.pointed.map(|it| it.0)).any(is_expected) {
            self.clear_selection();
        }
    }

    pub(super) fn point(&mut self, target: Option<Target>) {
        self.selection.pointed = target.and_then(|target| Some((self.location(&target)?, origin(&target))));
    }

    pub(super) fn click(&mut self, target: Option<Target>) {
        let location = target.as_ref().and_then(|target| self.location(target));
        if let Some(Target::Part(side, part)) = &target {
            match (part.parse(), location) {
                (Ok(Part::Fold(header)), Some(_)) => return self.toggle_loop(*side, header),
                (Ok(Part::Region(function)), _) => {
                    let pane = self.shown().get(*side).map_or(Pane::Test, |shown| shown.address.0);
                    self.clear_selection();
                    return self.show_function((pane, function));
                }
                _ => {}
            }
        }
        match target {
            Some(target) if location != self.selection.pinned => self.pin(location, origin(&target)),
            _ => self.clear_selection(),
        }
    }

    pub(super) fn go_to(&mut self, target: &Target) {
        self.pin(self.location(target), Origin::Elsewhere);
        if let Target::Hit(index) = *target {
            self.search.current = Some(index);
        }
    }

    pub(super) fn move_caret(&mut self, pane: Pane, unit: u32) {
        let document = self.document(pane);
        let offset = document.offset(unit);
        // A caret just after a word is still on that word.
        let is_past_word = document.text().as_bytes().get(offset as usize).is_none_or(|byte| b" \n,)".contains(byte));
        let location =
            Location::Text(pane, offset.saturating_sub(u32::from(is_past_word)).max(document.row(offset).start));
        self.clear_selection();
        self.selection.caret = Some(location);
        self.follow(location);
        self.selection.unrevealed = (!self.edited).then_some(Origin::Editor(pane));
    }

    pub(super) fn select(&mut self, spelled: &str) {
        self.pin(self.parse_location(spelled), Origin::Elsewhere);
    }

    pub(super) fn clear_selection(&mut self) {
        let selection = &mut self.selection;
        (selection.pinned, selection.pointed, selection.caret, self.settings.selection) = (None, None, None, None);
    }

    pub(super) fn reveal_selection(&mut self) {
        self.selection.unrevealed = Some(Origin::Elsewhere);
    }

    fn pin(&mut self, location: Option<Location>, origin: Origin) {
        self.clear_selection();
        let Some(location) = location else { return };
        self.follow(location);
        if !self.highlight(location).is_empty() || origin == Origin::Elsewhere {
            (self.selection.pinned, self.selection.unrevealed) = (Some(location), Some(origin));
            self.settings.selection = Some(self.spell(location));
        }
    }

    /// Where in a text the pinned thing, or else the caret, is.
    pub(super) fn selected_position(&self) -> Option<(Pane, u32)> {
        self.selection.settled().map(|location| self.position(location))
    }

    fn position(&self, location: Location) -> (Pane, u32) {
        match location {
            Location::Text(pane, offset) => (pane, offset),
            Location::Element(address, element) => {
                (address.0, self.span_of(address, element).map_or(0, |span| span.start))
            }
        }
    }

    /// The picture and the element in it that the selection is, or stands for there.
    fn selected_element(&self) -> Option<(usize, Element)> {
        let highlight = self.highlight(self.selection.settled()?);
        let shown = self.shown();
        highlight.elements.iter().find_map(|&(address, element, _)| {
            let side = shown.iter().position(|shown| shown.address == address)?;
            (!matches!(element, Element::Value(_))).then_some((side, element))
        })
    }

    pub(super) fn selected_block(&self) -> Option<(usize, BlockId)> {
        let (side, element) = self.selected_element()?;
        match element {
            Element::Block(block) | Element::Instruction(block, _) | Element::Incoming(block, ..) => {
                Some((side, block))
            }
            Element::Edge(edge) => Some((side, self.shown()[side].function().edges[edge].from)),
            Element::Value(_) => None,
        }
    }
}
