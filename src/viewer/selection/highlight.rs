//! All that a location relates to: in the IR, between test and output, and across a comparison.

use super::Location;
use crate::analysis::{Address, Pane};
use crate::cfg::relations::{self, Element, Related, Relation};
use crate::filecheck::Kind;
use crate::ir::{EdgeId, FunctionId};
use crate::layout::{Part, Rect};
use crate::text::Span;
use crate::viewer::graphs::{Graph, Shown};

/// More lit parts than this are not looked at to frame them: so many never fit in view.
const MOST_FRAMED: usize = 200;

/// In each list the first entry is the one to scroll to.
#[derive(Default)]
pub struct Highlight {
    pub texts: Vec<(Pane, Span, Relation)>,
    pub elements: Vec<(Address, Element, Relation)>,
    /// Names that a picture draws as tokens.
    pub names: Vec<(Pane, Span, Relation)>,
    /// Ranges of the output that were searched, each with the kind of the directive that did so.
    pub bands: Vec<(Span, Kind)>,
    /// Words to show after the line at an offset.
    pub notes: Vec<(Pane, u32, String)>,
    /// The functions that hold the location and what it matched.
    pub homes: Vec<Address>,
    pub caption: String,
}

impl Highlight {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.elements.is_empty()
    }

    pub fn name(&mut self, pane: Pane, span: Span, relation: Relation) {
        self.texts.push((pane, span, relation));
        self.names.push((pane, span, relation));
    }

    /// The first caption stands: the narrowest thing at a location is looked at first.
    pub fn say(&mut self, caption: impl FnOnce() -> String) {
        if self.caption.is_empty() {
            self.caption = caption();
        }
    }

    pub fn parts_in(&self, graph: &Graph) -> Vec<(Part, Relation)> {
        let elements = self.elements.iter().filter(|(address, ..)| *address == graph.address);
        let mut parts: Vec<_> =
            elements.filter_map(|&(_, element, relation)| Some((part_of(element)?, relation))).collect();
        if let Ok(picture) = &graph.picture {
            parts.iter_mut().for_each(|(part, _)| *part = picture.stand_in(*part));
            let within = graph.function().span;
            for &(_, span, relation) in self.names.iter().filter(|it| it.0 == graph.address.0 && within.overlaps(it.1))
            {
                parts.extend(picture.token_parts(span).into_iter().map(|part| (part, relation)));
            }
        }
        parts
    }

    /// What covers all that is lit.
    pub fn extent_in(&self, graph: &Graph) -> Option<Rect> {
        let picture = graph.picture.as_ref().ok()?;
        self.parts_in(graph).iter().take(MOST_FRAMED).filter_map(|&(part, _)| picture.bounds(part)).reduce(Rect::join)
    }

    /// What to bring into view. An edge may be longer than the screen, so its branch stands for it.
    pub fn anchor_in(&self, graph: &Graph) -> Option<Rect> {
        let (picture, parts) = (graph.picture.as_ref().ok()?, self.parts_in(graph));
        let focused = parts.iter().filter(|(_, relation)| *relation == Relation::Focus);
        focused
            .chain(&parts)
            .filter(|(part, _)| !matches!(part, Part::Edge(_)))
            .find_map(|&(part, _)| picture.bounds(part))
    }
}

fn part_of(element: Element) -> Option<Part> {
    match element {
        Element::Block(block) => Some(Part::Block(block)),
        Element::Edge(edge) => Some(Part::Edge(edge)),
        Element::Instruction(block, row) => Some(Part::Row(block, row)),
        Element::Incoming(block, phi, operand) => Some(Part::Incoming(block, phi, operand)),
        Element::Value(_) => None,
    }
}

impl Shown<'_> {
    /// Directives that prefixes share are read as those of the graph on screen, or else of the chosen call.
    fn preferred_at(&self, pane: Pane, offset: u32) -> Vec<FunctionId> {
        let check = &self.analysis.check;
        let shown = self.graphs.iter().filter(|graph| graph.address.0 == pane).map(|graph| graph.address.1);
        let functions = self.analysis.module(pane).functions.iter_enumerated().rev();
        shown.chain(functions.filter(|(_, it)| it.span.contains(offset) && !check.ignores(it)).map(|it| it.0)).collect()
    }

    pub fn highlight(&self, location: Location) -> Highlight {
        let mut highlight = Highlight::default();
        match location {
            Location::Element(address, element) => {
                if let Element::Edge(edge) = element {
                    let edges: Vec<EdgeId> = relations::parallel(self.analysis.function(address), edge).collect();
                    highlight.say(|| self.edges_caption(address, &edges));
                    edges.iter().for_each(|&edge| self.highlight_element(address, Element::Edge(edge), &mut highlight));
                } else {
                    self.highlight_element(address, element, &mut highlight);
                }
                if let Some(span) = self.analysis.span_of(address, element) {
                    self.highlight_matches(address.0, span.start, Relation::Related, &mut highlight);
                }
            }
            Location::Text(pane, offset) => self.highlight_text(pane, offset, &mut highlight),
        }
        self.cross(&mut highlight);
        highlight
    }

    fn highlight_text(&self, pane: Pane, offset: u32, highlight: &mut Highlight) {
        let module = self.analysis.module(pane);
        let found = relations::element_at(module, offset, &self.preferred_at(pane, offset));
        let found = found.map(|(function, element)| ((pane, function), element));
        let is_variable = self.highlight_variable(pane, offset, highlight);
        match found {
            // The variable's own definition and uses say all that its value's would, and more exactly.
            Some((address, Element::Value(_) | Element::Instruction(..))) if is_variable && pane == Pane::Test => {
                highlight.homes.push(address);
            }
            Some((address, element)) => self.highlight_element(address, element, highlight),
            None => self.highlight_rows(pane, self.analysis.document(pane).row(offset), Relation::Focus, highlight),
        }
        if !is_variable {
            let is_narrower = found.is_some_and(|(_, element)| !matches!(element, Element::Instruction(..)));
            self.highlight_matches(
                pane,
                offset,
                if is_narrower { Relation::Related } else { Relation::Focus },
                highlight,
            );
        }
    }

    fn highlight_element(&self, address: Address, element: Element, highlight: &mut Highlight) {
        let pane = address.0;
        highlight.homes.push(address);
        highlight.say(|| self.element_caption(address, element));
        for (relative, relation) in relations::related(self.analysis.module(pane), address.1, element) {
            match relative {
                Related::Name(span) => highlight.name(pane, span, relation),
                Related::Element(element) => self.light(address, element, relation, highlight),
            }
        }
    }

    fn light(&self, address: Address, element: Element, relation: Relation, highlight: &mut Highlight) {
        highlight.elements.push((address, element, relation));
        let span = self.analysis.span_of(address, element).filter(|_| !matches!(element, Element::Value(_)));
        highlight.texts.extend(span.map(|span| (address.0, span, relation)));
    }

    /// Lights the label or the instructions that have text in `span`, in the graphs alone.
    pub(super) fn highlight_rows(&self, pane: Pane, span: Span, relation: Relation, highlight: &mut Highlight) {
        for (address, elements) in self.analysis.elements_in(pane, span) {
            highlight.homes.push(address);
            highlight.elements.extend(elements.into_iter().map(|element| (address, element, relation)));
        }
    }

    /// Where the location is in a region below a graph on screen, lights the operation that holds it.
    pub fn highlight_holder(&self, highlight: &mut Highlight) {
        let Some(&(mut inner, ..)) = highlight.elements.first() else { return };
        while let Some(parent) = self.analysis.function(inner).parent {
            inner.1 = parent.function;
            let holder = (inner, Element::Instruction(parent.block, parent.instruction), Relation::Related);
            highlight.elements.extend(self.side_of(inner).map(|_| holder));
        }
    }

    /// Lights, in each of two compared graphs, the counterparts of what is lit in the other.
    fn cross(&self, highlight: &mut Highlight) {
        let Some(comparison) = &self.comparison else { return };
        for (address, element, relation) in highlight.elements.clone() {
            let Some(side) = self.side_of(address) else { continue };
            let (changes, other) = (&comparison.sides[side], self.graphs[1 - side].address);
            let counterpart = || match element {
                Element::Block(block) => changes.blocks[block].other.map(Element::Block),
                Element::Edge(edge) => changes.edges[edge].other.map(Element::Edge),
                Element::Instruction(block, row) => {
                    Some(Element::Instruction(changes.blocks[block].other?, changes.instructions[block][row].other?))
                }
                Element::Incoming(block, phi, operand) => {
                    let ours = &self.analysis.function(address).blocks[block].phis[phi];
                    let edge = changes.edges[ours.incoming[operand].edge?].other?;
                    let row = ours.instruction.and_then(|row| changes.instructions[block][row].other);
                    let (theirs, to) = (self.analysis.function(other), self.analysis.function(other).edges[edge].to);
                    let is_paired = |at: usize| match ours.instruction {
                        Some(_) => row.is_some() && theirs.blocks[to].phis[at].instruction == row,
                        None => at == phi,
                    };
                    let (phi, operand) = relations::selected_by(theirs, edge).find(|&(at, _)| is_paired(at))?;
                    Some(Element::Incoming(to, phi, operand))
                }
                Element::Value(_) => None,
            };
            if let Some(element) = counterpart() {
                self.light(other, element, relation, highlight);
            }
        }
    }
}
