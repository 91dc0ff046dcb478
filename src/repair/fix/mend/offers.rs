//! The lines that each directive of a section might stand for, each with a weight.
//!
//! The directives are taken in turn, so that each is filled with the values that its variables have there. A match
//! weighs the most, and a likeness what it is. The explanation's choice, which has weighed later uses, counts for a
//! little more; so, in LLVM IR, does a value that is named as the directive's variable is.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Scene;
use super::gap::Anchor;
use super::likeness::{WHOLE, label};
use super::pairing::Pairing;
use super::spelling::is_named_for;
use super::variables::{Variables, defined_by, text_of};
use crate::diagnose::engine::{Filled, HOLE, opcode, result};
use crate::filecheck::Kind;
use crate::filecheck::engine::Value;
use crate::ir::Language;
use crate::text::Span;

/// How far a match is looked for again where a neighbour has no place, in directives and in lines.
pub const NEARBY: usize = 4;

pub const MATCH: u64 = WHOLE as u64 + 20;
const EXPLAINED: u64 = 4;
pub const LABEL: u64 = 1 << 32;

pub struct Offer {
    pub directive: usize,
    pub pairing: Pairing,
    pub weight: u64,
    pub is_explained: bool,
    /// Whether it is the directive's line wherever it lies.
    pub is_sure: bool,
}

pub struct Offers<'s, 'a> {
    pub scene: &'a Scene<'a>,
    /// What has been thought so far.
    pub known: &'s [Option<Pairing>],
    pub variables: &'s mut Variables<'a>,
    directives: Range<usize>,
    /// The lines of the section.
    pub bounds: Range<usize>,
    pub anchors: Vec<Anchor>,
    pub taken: FxHashSet<usize>,
    offers: Vec<Offer>,
}

impl<'s, 'a> Offers<'s, 'a> {
    /// In the order of the directives.
    pub fn of(
        scene: &'a Scene<'a>,
        section: usize,
        known: &'s [Option<Pairing>],
        variables: &'s mut Variables<'a>,
    ) -> Vec<Offer> {
        let (output, all) = (scene.output, &scene.sections.all);
        let directives = all[section].directives.clone();
        let label_line = |index: usize| {
            place_of(known, index)
                .filter(|_| scene.directives()[index].kind == Kind::Label)
                .map(|it| output.line_at(it))
        };
        let first = label_line(directives.start);
        let end =
            all[section + 1..].iter().filter_map(|it| label_line(it.directives.start)).find(|&line| Some(line) > first);
        let matches = directives.clone().filter_map(|index| Some((index, match_of(known, index)?)));
        let taken = matches.clone().map(|(_, span)| output.line_at(span)).collect();
        let anchors = matches.filter(|&(index, _)| scene.directives()[index].kind != Kind::Dag).collect();
        let bounds = first.unwrap_or(0)..end.unwrap_or(output.lines.count());
        let mut offers = Offers {
            scene,
            known,
            variables,
            directives: directives.clone(),
            bounds,
            anchors,
            taken,
            offers: Vec::new(),
        };
        directives.for_each(|index| offers.add(index));
        offers.offers
    }

    fn add(&mut self, index: usize) {
        let (scene, output) = (self.scene, self.scene.output);
        let (kind, pattern) = (scene.directives()[index].kind, &scene.directives()[index].pattern);
        let variable = scene.sections.of(index).fails.then(|| subject(scene, index)).flatten();
        let is_usurper = |span: &Span| {
            let name = variable
                .as_ref()
                .and_then(|own| name_on(scene, output.line_at(*span)).filter(|it| !is_named_for(own, it)));
            name.is_some_and(|name| scene.namesake(index, &name).is_some()) && kind != Kind::Same
        };
        match (kind, match_of(self.known, index).filter(|span| !is_usurper(span))) {
            (Kind::Not, _) => {}
            (Kind::Plain | Kind::Dag, _) if self.has_orphan(index) && self.says_nothing(index) => {}
            (_, Some(span)) => {
                self.push(
                    index,
                    Pairing { span, is_exact: true },
                    if kind == Kind::Label { LABEL } else { MATCH },
                    false,
                );
                if matches!(kind, Kind::Plain | Kind::Next) && self.is_near_doubt(index) {
                    let line = output.line_at(span);
                    let near =
                        line.saturating_sub(NEARBY).max(self.bounds.start)..self.bounds.end.min(line + NEARBY + 1);
                    near.filter(|&other| other != line).for_each(|other| _ = self.push_match(index, other, false));
                }
                if kind != Kind::Empty && self.variables.find_loosely(pattern, span).is_some() {
                    self.variables.keep(pattern);
                }
            }
            (Kind::Empty, None) => {}
            (Kind::Same, None) => self.lose_definitions(index, None),
            (_, None) => {
                let before = self.offers.len();
                self.seek(index, variable);
                let best = self.offers[before..]
                    .iter()
                    .max_by_key(|offer| (offer.pairing.is_exact, offer.is_explained, offer.weight));
                self.lose_definitions(index, best.map(|offer| output.line_at(offer.pairing.span)));
            }
        }
    }

    pub fn has_orphan(&self, index: usize) -> bool {
        let pattern = &self.scene.directives()[index].pattern;
        pattern.uses().any(|name| !self.variables.is_bound(&text_of(pattern, name.span)))
    }

    fn says_nothing(&mut self, index: usize) -> bool {
        !self.variables.filled(&self.scene.directives()[index].pattern).text.iter().any(u8::is_ascii_alphanumeric)
    }

    fn is_near_doubt(&self, index: usize) -> bool {
        let mut near = index.saturating_sub(NEARBY).max(self.directives.start)..self.directives.end.min(index + NEARBY);
        near.any(|it| self.scene.directives()[it].kind != Kind::Not && match_of(self.known, it).is_none())
    }

    pub fn push(&mut self, directive: usize, pairing: Pairing, weight: u64, is_sure: bool) {
        let line_at = |span| self.scene.output.line_at(span);
        let is_explained = place_of(self.known, directive).map(line_at) == Some(line_at(pairing.span));
        let weight = weight + if is_explained { EXPLAINED } else { 0 };
        self.offers.push(Offer { directive, pairing, weight, is_explained, is_sure });
    }

    pub fn push_match(&mut self, index: usize, line: usize, is_sure: bool) -> bool {
        let found =
            self.variables.find_loosely(&self.scene.directives()[index].pattern, self.scene.output.lines.span(line));
        // Of two that cross, the one that has matched in its turn stays.
        found.map(|span| self.push(index, Pairing { span, is_exact: true }, MATCH - 2 * EXPLAINED, is_sure)).is_some()
    }

    /// The directive's result has the value that `line` assigns to, and its other variables have none.
    fn lose_definitions(&mut self, index: usize, line: Option<usize>) {
        let (output, pattern) = (self.scene.output, &self.scene.directives()[index].pattern);
        if let Some(line) = line
            && self.variables.find_loosely(pattern, output.lines.span(line)).is_some()
        {
            return self.variables.keep(pattern);
        }
        pattern.parts().iter().filter_map(|part| defined_by(pattern, part)).for_each(|it| self.variables.unbind(&it));
        let filled = Filled::new(pattern, None);
        let results = line.filter(|&line| output.opcode(line) == opcode(&filled.text)).map(|it| output.results_of(it));
        let variable = subject(self.scene, index).filter(|it| !self.variables.is_bound(it));
        if let (Some(variable), Some([result])) = (variable, results.as_deref()) {
            let value =
                Span { start: result.start + u32::from(pattern.text[pattern.span.range()][0] == b'%'), ..*result };
            self.variables.bind(variable, Value::Text(output.bytes(value), Some(value)));
        }
    }
}

pub fn place_of(known: &[Option<Pairing>], directive: usize) -> Option<Span> {
    known[directive].map(|pairing| pairing.span)
}

fn match_of(known: &[Option<Pairing>], directive: usize) -> Option<Span> {
    known[directive].filter(|pairing| pairing.is_exact).map(|pairing| pairing.span)
}

/// The variable in the place of a directive's result or of its label.
pub fn subject(scene: &Scene, index: usize) -> Option<String> {
    let pattern = &scene.directives()[index].pattern;
    let filled = Filled::new(pattern, None);
    let token = result(&filled.text).or_else(|| matches!(filled.text[..], [HOLE, b':']).then_some(0..1))?;
    let part = filled.origins[token].iter().find_map(|origin| origin.part)?;
    part.defines().or(part.uses().next()).map(|name| text_of(pattern, name.span))
}

/// The name that a line or a filled pattern assigns to, or its label.
pub fn name_in(text: &[u8]) -> Option<&[u8]> {
    result(text).map(|token| &text[token]).or_else(|| label(text))
}

/// That of a line of LLVM IR, without a sigil. MLIR's names mean nothing.
pub fn name_on(scene: &Scene, line: usize) -> Option<String> {
    let name = name_in(scene.output.bytes(scene.output.lines.span(line)))?;
    let name = String::from_utf8_lossy(name.strip_prefix(b"%").unwrap_or(name)).into_owned();
    (scene.output.language(line) == Some(Language::Llvm)).then_some(name)
}
