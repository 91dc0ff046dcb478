//! A place that can be selected, and the ways to it from a picture and from stored work.

use crate::analysis::{Address, Analysis, Pane};
use crate::cfg::relations::{self, Element};
use crate::ir::{BlockId, EdgeId, Function};
use crate::layout::Part;
use crate::storage::{Pinned, PinnedElement};
use crate::viewer::graphs::Shown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Text(Pane, u32),
    /// An edge here stands for its line in the picture: all the edges between its two blocks.
    Element(Address, Element),
}

/// A part may name something that an edit has since removed, and a link may name anything.
fn existing(function: &Function, element: Element) -> Option<Element> {
    let blocks = &function.blocks;
    match element {
        Element::Block(block) => blocks.get(block).map(|_| element),
        Element::Edge(edge) => {
            function.edges.get(edge).and_then(|_| relations::parallel(function, edge).next()).map(Element::Edge)
        }
        Element::Instruction(block, row) => blocks.get(block)?.instructions.get(row).map(|_| element),
        Element::Incoming(block, phi, operand) => {
            blocks.get(block)?.phis.get(phi)?.incoming.get(operand).map(|_| element)
        }
        Element::Value(_) => None,
    }
}

impl Location {
    pub fn of_part(shown: &Shown, side: usize, part: Part) -> Option<Location> {
        let graph = shown.graphs.get(side)?;
        let element = match part {
            Part::Block(block) | Part::Fold(block) => Element::Block(block),
            Part::Edge(edge) => Element::Edge(edge),
            Part::Row(block, row) => Element::Instruction(block, row),
            Part::Incoming(block, phi, operand) => Element::Incoming(block, phi, operand),
            Part::Token(block, ..) => {
                graph.function().blocks.get(block)?;
                return Some(Location::Text(graph.address.0, graph.picture.as_ref().ok()?.token_span(part)?.start));
            }
            Part::Region(_) => return None,
        };
        Some(Location::Element(graph.address, existing(graph.function(), element)?))
    }

    pub(super) fn of_pinned(pinned: &Pinned, shown: &Shown) -> Option<Location> {
        let (key, element) = match pinned {
            Pinned::Spelled(spelled) => return shown.parse_location(spelled),
            &Pinned::Text(pane, offset) => {
                let is_there = shown.analysis.document(pane).text().is_char_boundary(offset as usize);
                return is_there.then_some(Location::Text(pane, offset));
            }
            Pinned::Element(key, element) => (key, *element),
        };
        let id = BlockId::from_raw_unchecked;
        let element = match element {
            PinnedElement::Block(block) => Element::Block(id(block)),
            PinnedElement::Edge(edge) => Element::Edge(EdgeId::from_raw_unchecked(edge)),
            PinnedElement::Instruction { block, row } => Element::Instruction(id(block), row as usize),
            PinnedElement::Incoming { block, phi, operand } => {
                Element::Incoming(id(block), phi as usize, operand as usize)
            }
        };
        let address = shown.analysis.catalog().version(key, &key.version)?.address;
        Some(Location::Element(address, existing(shown.analysis.function(address), element)?))
    }

    pub(super) fn to_pinned(self, analysis: &Analysis) -> Option<Pinned> {
        let (address, element) = match self {
            Location::Text(pane, offset) => return Some(Pinned::Text(pane, offset)),
            Location::Element(address, element) => (address, element),
        };
        let element = match element {
            Element::Block(block) => PinnedElement::Block(block.raw()),
            Element::Edge(edge) => PinnedElement::Edge(edge.raw()),
            Element::Instruction(block, row) => PinnedElement::Instruction { block: block.raw(), row: row as u32 },
            Element::Incoming(block, phi, operand) => {
                PinnedElement::Incoming { block: block.raw(), phi: phi as u32, operand: operand as u32 }
            }
            Element::Value(_) => return None,
        };
        Some(Pinned::Element(analysis.catalog().at(address)?.key.clone(), element))
    }

    /// Where it is in a text.
    pub fn position(self, analysis: &Analysis) -> (Pane, u32) {
        match self {
            Location::Text(pane, offset) => (pane, offset),
            Location::Element(address, element) => {
                (address.0, analysis.span_of(address, element).unwrap_or_default().start)
            }
        }
    }
}
