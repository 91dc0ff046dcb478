//! A selection as text, for the element's `select` attribute and event, and in format version 1: `test:LINE:COLUMN`
//! or `output:LINE:COLUMN`, or what `data-block`, `data-edge` or `data-incoming` holds. A column
//! counts characters from 1, and may be left out.

use super::Location;
use crate::analysis::Pane;
use crate::cfg::relations::Element;
use crate::viewer::graphs::{Graph, Shown, block_name, block_named};

const PANE_NAMES: [&str; 2] = ["test:", "output:"];

impl Shown<'_> {
    pub fn spell(&self, location: Location) -> String {
        // Of two compared graphs a name means the first; the selection then crosses to the second.
        self.spell_by_name(location).filter(|name| self.parse_location(name).is_some()).unwrap_or_else(|| {
            let (pane, offset) = location.position(self.analysis);
            let document = self.analysis.document(pane);
            let line = document.source.line_at(offset);
            let before = document.text().get(line.span.start as usize..offset as usize).unwrap_or_default();
            format!("{}{}:{}", PANE_NAMES[pane as usize], line.number, before.chars().count() + 1)
        })
    }

    fn spell_by_name(&self, location: Location) -> Option<String> {
        let Location::Element(address, element) = location else { return None };
        let function = self.analysis.function(address);
        let name = |block| block_name(function, block);
        match element {
            Element::Block(block) => Some(name(block)),
            Element::Edge(edge) => {
                Some(format!("{} -> {}", name(function.edges[edge].from), name(function.edges[edge].to)))
            }
            Element::Incoming(block, phi, operand) => {
                let phi = &function.blocks[block].phis[phi];
                Some(format!(
                    "{} {}",
                    self.analysis.document(address.0).source.slice(phi.name),
                    name(phi.incoming[operand].block?)
                ))
            }
            Element::Instruction(..) | Element::Value(_) => None,
        }
    }

    pub(super) fn parse_location(&self, spelled: &str) -> Option<Location> {
        let by_name = |graph: &Graph| Some(Location::Element(graph.address, named_element(graph, spelled)?));
        self.parse_position(spelled).or_else(|| self.graphs.iter().find_map(|graph| by_name(graph)))
    }

    fn parse_position(&self, spelled: &str) -> Option<Location> {
        let (pane, rest) =
            Pane::BOTH.into_iter().find_map(|it| Some((it, spelled.strip_prefix(PANE_NAMES[it as usize])?)))?;
        let (number, column) = rest.split_once(':').map_or((rest, None), |(line, column)| (line, Some(column)));
        let (number, source) = (number.parse::<u32>().ok()?, &self.analysis.document(pane).source);
        let span = source.lines().iter().find(|line| line.number == number)?.span;
        let line = &source.given()[span.range()];
        let within = match column {
            Some(column) => line.char_indices().nth(column.parse::<usize>().ok()?.checked_sub(1)?).map(|(at, _)| at),
            None => line.find(|character: char| !character.is_whitespace()),
        };
        Some(Location::Text(pane, span.start + within.unwrap_or(line.len()) as u32))
    }
}

fn named_element(graph: &Graph, spelled: &str) -> Option<Element> {
    let function = graph.function();
    let edge = || {
        let (from, to) = spelled.split_once(" -> ")?;
        let ends = (block_named(function, from)?, block_named(function, to)?);
        function.edges.position(|edge| (edge.from, edge.to) == ends).map(Element::Edge)
    };
    let incoming = || {
        function.blocks.iter_enumerated().find_map(|(block, it)| {
            it.phis.iter().enumerate().find_map(|(index, phi)| {
                let from = spelled.strip_prefix(graph.document.source.slice(phi.name))?.strip_prefix(' ')?;
                let from = block_named(function, from)?;
                let operand = phi.incoming.iter().position(|incoming| incoming.block == Some(from))?;
                Some(Element::Incoming(block, index, operand))
            })
        })
    };
    block_named(function, spelled).map(Element::Block).or_else(edge).or_else(incoming)
}
