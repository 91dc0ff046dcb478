//! What differs between two versions of a function: the test's IR, its directives, a tool's output.
//!
//! Blocks are paired first, then edges and instructions within the pairs, and only then is anything
//! judged, so that a value is known by what defines it and not by its name. Across languages only
//! blocks and edges are compared.

mod align;
mod atoms;
mod blocks;
mod contents;
mod pairing;

use super::Side;
use crate::ir::{BlockId, Function, Origin};
use crate::text::Span;
use atoms::Version;
use pairing::{Pairing, key};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// Before and after.
    pub sides: [Changes; 2],
    /// Such as "2 blocks added, 1 changed", or "No differences".
    pub summary: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub blocks: Vec<Counterpart>,
    pub edges: Vec<Counterpart>,
    /// For each block, for each instruction.
    pub instructions: Vec<Vec<Counterpart>>,
    /// The phi operands that differ, as (block, phi, operand), ascending.
    pub incoming: Vec<((BlockId, usize, usize), Change)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counterpart {
    /// The id on the other side; for an instruction, its index in the paired block.
    pub other: Option<usize>,
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl Change {
    /// What a thing is that only the side with this index has.
    const ONLY_IN: [Change; 2] = [Change::Removed, Change::Added];

    pub fn word(self) -> &'static str {
        match self {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Changed => "changed",
        }
    }
}

/// `matched` holds directives' patterns in `before`, each with what it matched in `after`, ascending.
pub fn compare(before: Side, after: Side, matched: &[(Span, Span)]) -> Comparison {
    let mut versions = [Version::new(before), Version::new(after)];
    // Directives that pick out a few lines do not say that the rest is gone.
    for own in 0..2 {
        let is_sparse = !matched.is_empty() || 2 * versions[own].size() < versions[1 - own].size();
        versions[own].is_sketch = is_sparse && versions[own].may_skip_lines();
    }
    let blocks = blocks::pair(&versions, matched);
    let functions = [before.graph(), after.graph()];
    let same_language = functions[0].language == functions[1].language;
    let edges = pair_edges(functions, &blocks, same_language);

    let mut sides = [0, 1].map(|own| {
        let lone = (!versions[1 - own].is_sketch).then_some(Change::ONLY_IN[own]);
        let instructions = functions[own].blocks.iter().map(|it| vec![Counterpart::default(); it.instructions.len()]);
        let (blocks, edges) = (blocks.counterparts(own, lone), edges.counterparts(own, lone));
        Changes { blocks, edges, instructions: instructions.collect(), incoming: Vec::new() }
    });
    if same_language {
        mark_relabelled_edges(functions, &edges, &mut sides);
        contents::compare(&versions, &blocks, matched, &mut sides);
    }
    for own in 0..2 {
        mark_holders(functions[own], own, same_language, &mut sides);
    }
    let summary = summary(&sides);
    Comparison { sides, summary }
}

/// Edges pair when their ends do, those with the same label first.
fn pair_edges(functions: [&Function; 2], blocks: &Pairing, same_language: bool) -> Pairing {
    let mut edges = Pairing::new(functions.map(|function| function.edges.len()));
    for with_label in [same_language, false] {
        edges.pair_in_order(&|own, id| {
            let edge = &functions[own].edges[id];
            let ends = (blocks.id_before(own, edge.from)?, blocks.id_before(own, edge.to)?);
            Some(key(&(ends, if with_label { edge.label.as_str() } else { "" })))
        });
    }
    edges
}

fn mark_relabelled_edges(functions: [&Function; 2], edges: &Pairing, sides: &mut [Changes; 2]) {
    for pair in edges.pairs() {
        let label = |own: usize| &functions[own].edges[pair[own]].label;
        let has_hole = |own: usize| functions[own].origin != Origin::Code && label(own).contains(['[', '{']);
        if label(0) != label(1) && (0..2).all(|own| !label(own).is_empty() && !has_hole(own)) {
            (0..2).for_each(|own| sides[own].edges[pair[own]].change = Some(Change::Changed));
        }
    }
}

/// A branch has changed if one of its edges has, and a block if anything in it has.
fn mark_holders(function: &Function, own: usize, same_language: bool, sides: &mut [Changes; 2]) {
    for (id, block) in function.blocks.iter().enumerate() {
        let Some(other) = sides[own].blocks[id].other else { continue };
        let mut differs = sides[own].instructions[id].iter().any(|it| it.change.is_some());
        differs |= sides[own].incoming.binary_search_by_key(&id, |((block, ..), _)| *block).is_ok();
        for &edge in &block.successors {
            if sides[own].edges[edge].change.is_none() {
                continue;
            }
            differs = true;
            if let Some(at) = function.edges[edge].branch.filter(|_| same_language)
                && let Some(other_at) = sides[own].instructions[id][at].other
            {
                sides[own].instructions[id][at].change = Some(Change::Changed);
                sides[1 - own].instructions[other][other_at].change = Some(Change::Changed);
            }
        }
        if differs {
            sides[own].blocks[id].change = Some(Change::Changed);
            sides[1 - own].blocks[other].change = Some(Change::Changed);
        }
    }
}

fn summary(sides: &[Changes; 2]) -> String {
    let mut parts = Vec::new();
    for (own, change) in [(1, Change::Added), (0, Change::Removed), (1, Change::Changed)] {
        let count = sides[own].blocks.iter().filter(|block| block.change == Some(change)).count();
        let noun = if !parts.is_empty() { "" } else { [" blocks", " block"][usize::from(count == 1)] };
        parts.extend((count > 0).then(|| format!("{count}{noun} {}", change.word())));
    }
    if parts.is_empty() { "No differences".into() } else { parts.join(", ") }
}
