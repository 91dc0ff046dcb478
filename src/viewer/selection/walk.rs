//! Moving the selection through a graph from the keyboard: block, edge, block.

use super::{Location, Origin, Selection};
use crate::analysis::{Address, Analysis};
use crate::cfg::relations::{Element, lines_from, lines_into};
use crate::ir::{BlockId, EdgeId, Function};
use crate::viewer::action::Direction;
use crate::viewer::graphs::Graphs;

impl Selection {
    fn enter(&mut self, region: Option<Address>, analysis: &Analysis, graphs: &mut Graphs) {
        if let Some(region) = region {
            graphs.show_function(analysis, region);
            self.pin(Location::Element(region, Element::Block(BlockId::ENTRY)), Origin::Elsewhere, analysis, graphs);
        }
    }

    pub fn walk(&mut self, direction: Direction, analysis: &Analysis, graphs: &mut Graphs) {
        let all = graphs.shown(analysis);
        let (selected, block) = (self.element(&all), self.block(&all).unwrap_or_default().1);
        let Some(graph) = all.graphs.get(selected.map_or(0, |(side, _)| side)) else { return };
        let function = graph.function();
        let next = match (selected.map(|(_, element)| element), direction) {
            (_, Direction::Inward) => {
                let row = if let Some((_, Element::Instruction(_, row))) = selected { row } else { 0 };
                let is_here = |it: &Function| {
                    it.parent
                        .is_some_and(|it| (it.function, it.block) == (graph.address.1, block) && it.instruction >= row)
                };
                let region = graph.module().functions.position(is_here);
                return self.enter(region.map(|region| (graph.address.0, region)), analysis, graphs);
            }
            (_, Direction::Region(step)) => return self.enter(graphs.next_region(analysis, step), analysis, graphs),
            (None, _) => Some(Element::Block(BlockId::ENTRY)),
            (Some(Element::Edge(edge)), Direction::Down) => Some(Element::Block(function.edges[edge].to)),
            (Some(Element::Edge(edge)), Direction::Up) => Some(Element::Block(function.edges[edge].from)),
            (Some(Element::Edge(edge)), Direction::Sideways(step)) => {
                let ends = |edge: EdgeId| (function.edges[edge].from, function.edges[edge].to);
                let siblings = match self.walked_up {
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
            self.walked_up = direction == Direction::Up;
        }
        if let Some(element) = next {
            self.pin(Location::Element(graph.address, element), Origin::Elsewhere, analysis, graphs);
        }
    }
}
