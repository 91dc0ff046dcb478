//! Moving the selection through a graph from the keyboard: block, edge, block.

use super::{Location, Origin};
use crate::cfg::relations::{Element, lines_from, lines_into};
use crate::ir::{BlockId, EdgeId, Function};
use crate::viewer::Viewer;
use crate::viewer::action::Direction;
use crate::viewer::graphs::Address;

impl Viewer {
    fn enter(&mut self, region: Option<Address>) {
        if let Some(region) = region {
            self.show_function(region);
            self.pin(Some(Location::Element(region, Element::Block(BlockId::ENTRY))), Origin::Elsewhere);
        }
    }

    pub(in crate::viewer) fn walk(&mut self, direction: Direction) {
        let (selected, block) = (self.selected_element(), self.selected_block().unwrap_or_default().1);
        let Some(shown) = self.shown().into_iter().nth(selected.map_or(0, |(side, _)| side)) else { return };
        let function = shown.function();
        let next = match (selected.map(|(_, element)| element), direction) {
            (_, Direction::Inward) => {
                let row = if let Some((_, Element::Instruction(_, row))) = selected { row } else { 0 };
                let is_here = |it: &Function| {
                    it.parent
                        .is_some_and(|it| (it.function, it.block) == (shown.address.1, block) && it.instruction >= row)
                };
                let region = shown.document.module().functions.position(is_here);
                return self.enter(region.map(|region| (shown.address.0, region)));
            }
            (_, Direction::Region(step)) => return self.enter(self.next_region(step)),
            (None, _) => Some(Element::Block(BlockId::ENTRY)),
            (Some(Element::Edge(edge)), Direction::Down) => Some(Element::Block(function.edges[edge].to)),
            (Some(Element::Edge(edge)), Direction::Up) => Some(Element::Block(function.edges[edge].from)),
            (Some(Element::Edge(edge)), Direction::Sideways(step)) => {
                let ends = |edge: EdgeId| (function.edges[edge].from, function.edges[edge].to);
                let siblings = match self.selection.walked_up {
                    true => lines_into(function, function.edges[edge].to),
                    false => lines_from(function, function.blocks[block].successors.iter().copied()),
                };
                let place = siblings.iter().position(|&sibling| ends(sibling) == ends(edge));
                step.ring(place, siblings.len()).map(|at| Element::Edge(siblings[at]))
            }
            (Some(_), Direction::Down) => function.blocks[block].successors.first().copied().map(Element::Edge),
            (Some(_), Direction::Up) => lines_into(function, block).first().copied().map(Element::Edge),
            (Some(_), Direction::Sideways(step)) => {
                step.ring(Some(block.index()), function.blocks.len()).map(|at| Element::Block(at.into()))
            }
        };
        if matches!(direction, Direction::Up | Direction::Down) {
            self.selection.walked_up = direction == Direction::Up;
        }
        if let Some(element) = next {
            self.pin(Some(Location::Element(shown.address, element)), Origin::Elsewhere);
        }
    }
}
