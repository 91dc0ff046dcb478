//! All that a spot relates to: in the IR, between test and output, and across a comparison.

use super::Spot;
use crate::cfg::relations::{self, Bond, Element, Relative};
use crate::ir::{EdgeId, Function, FunctionId};
use crate::layout::{Part, Rect};
use crate::text::Span;
use crate::viewer::Viewer;
use crate::viewer::graphs::{Address, Shown};
use crate::work::Pane;

/// More lit parts than this are not looked at to frame them: so many never fit in view.
const MOST_FRAMED: usize = 200;

/// In each list the first entry is the one to scroll to.
#[derive(Default)]
pub struct Glow {
    pub texts: Vec<(Pane, Span, Bond)>,
    pub elements: Vec<(Address, Element, Bond)>,
    /// Names that a picture draws as tokens.
    pub names: Vec<(Pane, Span, Bond)>,
    /// Ranges of the output that were searched or are guarded, with which of the two.
    pub bands: Vec<(Span, &'static str)>,
    /// Words to show after the line at an offset.
    pub notes: Vec<(Pane, u32, String)>,
    /// The functions that hold the spot and what it matched.
    pub homes: Vec<Address>,
    pub caption: String,
}

impl Glow {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.elements.is_empty()
    }

    pub fn name(&mut self, pane: Pane, span: Span, bond: Bond) {
        self.texts.push((pane, span, bond));
        self.names.push((pane, span, bond));
    }

    /// The first caption stands: the narrowest thing at a spot is looked at first.
    pub fn say(&mut self, caption: impl FnOnce() -> String) {
        if self.caption.is_empty() {
            self.caption = caption();
        }
    }

    pub fn parts_in(&self, shown: &Shown) -> Vec<(Part, Bond)> {
        let elements = self.elements.iter().filter(|(address, ..)| *address == shown.address);
        let mut parts: Vec<_> = elements.filter_map(|&(_, element, bond)| Some((part_of(element)?, bond))).collect();
        if let Ok(picture) = &shown.picture {
            let within = shown.function().span;
            for &(_, span, bond) in self.names.iter().filter(|it| it.0 == shown.address.0 && within.overlaps(it.1)) {
                parts.extend(picture.token_parts(span).into_iter().map(|part| (part, bond)));
            }
        }
        parts
    }

    /// What covers all that is lit.
    pub fn extent_in(&self, shown: &Shown) -> Option<Rect> {
        let picture = shown.picture.as_ref().ok()?;
        self.parts_in(shown).iter().take(MOST_FRAMED).filter_map(|&(part, _)| picture.bounds(part)).reduce(Rect::join)
    }

    /// What to bring into view. An edge may be longer than the screen, so its branch stands for it.
    pub fn anchor_in(&self, shown: &Shown) -> Option<Rect> {
        let (picture, parts) = (shown.picture.as_ref().ok()?, self.parts_in(shown));
        let focused = parts.iter().filter(|(_, bond)| *bond == Bond::Focus);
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

impl Viewer {
    pub(super) fn function(&self, (pane, function): Address) -> &Function {
        &self.document(pane).module().functions[function]
    }

    pub(super) fn span_of(&self, address: Address, element: Element) -> Option<Span> {
        let function = self.function(address);
        match element {
            Element::Block(block) => function.blocks[block].label,
            Element::Edge(edge) => function.edges[edge].target,
            Element::Instruction(block, row) => Some(function.blocks[block].instructions[row].span),
            Element::Incoming(block, phi, operand) => Some(function.blocks[block].phis[phi].incoming[operand].span),
            Element::Value(value) => self.document(address.0).module().values[value].definition,
        }
    }

    /// Directives that prefixes share are read as those of the graph on screen, or else of the chosen call.
    fn preferred_at(&self, pane: Pane, offset: u32) -> Vec<FunctionId> {
        let (shown, scope) = (self.shown(), self.scope());
        let shown = shown.iter().filter(|shown| shown.address.0 == pane).map(|shown| shown.address.1);
        let functions = self.document(pane).module().functions.iter().enumerate().rev();
        shown.chain(functions.filter(|(_, it)| it.span.contains(offset) && !scope.ignores(it)).map(|it| it.0)).collect()
    }

    pub(super) fn glow(&self, spot: Spot) -> Glow {
        let mut glow = Glow::default();
        match spot {
            Spot::Element(address, element) => {
                if let Element::Edge(edge) = element {
                    let edges: Vec<EdgeId> = relations::parallel(self.function(address), edge).collect();
                    glow.say(|| self.edges_caption(address, &edges));
                    edges.iter().for_each(|&edge| self.glow_element(address, Element::Edge(edge), &mut glow));
                } else {
                    self.glow_element(address, element, &mut glow);
                }
                if let Some(span) = self.span_of(address, element) {
                    self.glow_matches(address.0, span.start, Bond::Related, &mut glow);
                }
            }
            Spot::Text(pane, offset) => self.glow_text(pane, offset, &mut glow),
        }
        self.cross(&mut glow);
        glow
    }

    fn glow_text(&self, pane: Pane, offset: u32, glow: &mut Glow) {
        let module = self.document(pane).module();
        let found = relations::element_at(module, offset, &self.preferred_at(pane, offset));
        let found = found.map(|(function, element)| ((pane, function), element));
        let is_variable = self.glow_variable(pane, offset, glow);
        match found {
            // The variable's own definition and uses say all that its value's would, and more exactly.
            Some((address, Element::Value(_) | Element::Instruction(..))) if is_variable && pane == Pane::Test => {
                glow.homes.push(address);
            }
            Some((address, element)) => self.glow_element(address, element, glow),
            None => self.glow_rows(pane, self.document(pane).row(offset), Bond::Focus, glow),
        }
        if !is_variable {
            let is_narrower = found.is_some_and(|(_, element)| !matches!(element, Element::Instruction(..)));
            self.glow_matches(pane, offset, if is_narrower { Bond::Related } else { Bond::Focus }, glow);
        }
    }

    fn glow_element(&self, address: Address, element: Element, glow: &mut Glow) {
        let pane = address.0;
        glow.homes.push(address);
        glow.say(|| self.element_caption(address, element));
        for (relative, bond) in relations::relatives(self.document(pane).module(), address.1, element) {
            match relative {
                Relative::Name(span) => glow.name(pane, span, bond),
                Relative::Element(element) => self.light(address, element, bond, glow),
            }
        }
    }

    fn light(&self, address: Address, element: Element, bond: Bond, glow: &mut Glow) {
        glow.elements.push((address, element, bond));
        let span = self.span_of(address, element).filter(|_| !matches!(element, Element::Value(_)));
        glow.texts.extend(span.map(|span| (address.0, span, bond)));
    }

    /// Lights the label or the instructions that have text in `span`, in the graphs alone.
    pub(super) fn glow_rows(&self, pane: Pane, span: Span, bond: Bond, glow: &mut Glow) {
        let functions = self.document(pane).module().functions.iter().enumerate().rev();
        for (id, function) in functions.filter(|(_, function)| function.span.overlaps(span)) {
            glow.homes.push((pane, id));
            for (block, it) in function.blocks.iter().enumerate().filter(|(_, block)| block.span.overlaps(span)) {
                let label = it.label.filter(|label| label.overlaps(span)).map(|_| Element::Block(block));
                let rows = it.instructions.iter().enumerate();
                let rows = rows.filter(|(_, row)| row.continued.iter().chain([&row.span]).any(|it| it.overlaps(span)));
                let elements = label.into_iter().chain(rows.map(|(row, _)| Element::Instruction(block, row)));
                glow.elements.extend(elements.map(|element| ((pane, id), element, bond)));
            }
        }
    }

    /// Lights, in each of two compared graphs, the counterparts of what is lit in the other.
    fn cross(&self, glow: &mut Glow) {
        let Some(comparison) = self.comparison() else { return };
        let addresses: Vec<Address> = self.shown().iter().map(|shown| shown.address).collect();
        for (address, element, bond) in glow.elements.clone() {
            let Some(side) = addresses.iter().position(|&shown| shown == address) else { continue };
            let (changes, other) = (&comparison.sides[side], addresses[1 - side]);
            let counterpart = || match element {
                Element::Block(block) => changes.blocks[block].other.map(Element::Block),
                Element::Edge(edge) => changes.edges[edge].other.map(Element::Edge),
                Element::Instruction(block, row) => {
                    Some(Element::Instruction(changes.blocks[block].other?, changes.instructions[block][row].other?))
                }
                Element::Incoming(block, phi, operand) => {
                    let ours = &self.function(address).blocks[block].phis[phi];
                    let edge = changes.edges[ours.incoming[operand].edge?].other?;
                    let row = ours.instruction.and_then(|row| changes.instructions[block][row].other);
                    let (theirs, to) = (self.function(other), self.function(other).edges[edge].to);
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
                self.light(other, element, bond, glow);
            }
        }
    }
}
