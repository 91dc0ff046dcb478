//! Moving the selection through a graph from the keyboard: block, edge, block.

use super::{Origin, Spot};
use crate::cfg::relations::Element;
use crate::ir::{BlockId, EdgeId, Function};
use crate::viewer::Viewer;
use crate::viewer::action::Direction;

fn edges_into(function: &Function, block: BlockId) -> Vec<EdgeId> {
    (0..function.edges.len()).filter(|&edge| function.edges[edge].to == block).collect()
}

impl Viewer {
    pub(in crate::viewer) fn walk(&mut self, direction: Direction) {
        let (selected, block) = (self.selected_element(), self.selected_block().unwrap_or_default().1);
        let Some(shown) = self.shown().into_iter().nth(selected.map_or(0, |(side, _)| side)) else { return };
        let function = shown.function();
        let next = match (selected.map(|(_, element)| element), direction) {
            (_, Direction::Inward) => {
                let is_here =
                    |it: &Function| it.parent.is_some_and(|it| (it.function, it.block) == (shown.address.1, block));
                let Some(region) = shown.document.module().functions.iter().position(is_here) else { return };
                self.show_function((shown.address.0, region));
                return self.pin(Some(Spot::Element((shown.address.0, region), Element::Block(0))), Origin::Elsewhere);
            }
            (None, _) => Some(Element::Block(0)),
            (Some(Element::Edge(edge)), Direction::Down) => Some(Element::Block(function.edges[edge].to)),
            (Some(Element::Edge(edge)), Direction::Up) => Some(Element::Block(function.edges[edge].from)),
            (Some(Element::Edge(edge)), Direction::Sideways(step)) => {
                let siblings = match self.selection.walked_up {
                    true => edges_into(function, function.edges[edge].to),
                    false => function.blocks[block].successors.clone(),
                };
                let place = siblings.iter().position(|&sibling| sibling == edge);
                step.ring(place, siblings.len()).map(|at| Element::Edge(siblings[at]))
            }
            (Some(_), Direction::Down) => function.blocks[block].successors.first().copied().map(Element::Edge),
            (Some(_), Direction::Up) => edges_into(function, block).first().copied().map(Element::Edge),
            (Some(_), Direction::Sideways(step)) => step.ring(Some(block), function.blocks.len()).map(Element::Block),
        };
        if matches!(direction, Direction::Up | Direction::Down) {
            self.selection.walked_up = direction == Direction::Up;
        }
        if let Some(element) = next {
            self.pin(Some(Spot::Element(shown.address, element)), Origin::Elsewhere);
        }
    }
}
