//! Where two versions of a function do not fit: directives against code, or one language against another.
//! Two of a kind can be compared exactly, and `compare` does that.
//!
//! Blocks are paired first, then edges and instructions within the pairs, and only then is anything
//! judged, so that a value is known by what defines it and not by its name. Across languages only
//! blocks and edges are compared.

mod align;
mod atoms;
mod blocks;
mod contents;
mod edges;
mod fit;
mod matches;
mod pairing;
#[cfg(test)]
mod tests;

use index_vec::IndexVec;

use super::FunctionView;
use crate::ir::{BlockId, EdgeId, Function};
use atoms::Version;
pub use matches::DirectiveMatch;
use matches::Matches;
pub use pairing::{Pairing, key};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// Before and after.
    pub sides: [Changes; 2],
    /// Such as "2 blocks added, 1 changed", or "No differences".
    pub summary: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub blocks: IndexVec<BlockId, Counterpart<BlockId>>,
    pub edges: IndexVec<EdgeId, Counterpart<EdgeId>>,
    /// For each block, for each instruction.
    pub instructions: IndexVec<BlockId, Vec<Counterpart<usize>>>,
    /// The phi operands that differ, as (block, phi, operand), ascending.
    pub incoming: Vec<((BlockId, usize, usize), Change)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counterpart<Id> {
    /// The id on the other side; for an instruction, its index in the paired block.
    pub other: Option<Id>,
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Changed,
    Moved,
}

impl Change {
    /// What a thing is that only the side with this index has.
    const ONLY_IN: [Change; 2] = [Change::Removed, Change::Added];

    pub fn word(self) -> &'static str {
        match self {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Changed => "changed",
            Change::Moved => "moved",
        }
    }
}

/// `matches` are those of directives in `before`, in their order, in `after`'s text. There may be none.
pub fn compare(before: FunctionView, after: FunctionView, matches: &[DirectiveMatch]) -> Comparison {
    let matches = Matches::new(matches);
    let mut versions = [Version::new(before, 0, &matches), Version::new(after, 1, &matches)];
    // Directives that pick out a few lines do not say that the rest is gone.
    for own in 0..2 {
        let is_small = 2 * versions[own].size() < versions[1 - own].size();
        let is_sparse = !matches.is_empty() || is_small || versions[own].leaves_out_a_block();
        versions[own].is_partial = is_sparse && versions[own].may_skip_lines() || own == 0 && matches.all_hold();
    }
    let blocks = blocks::pair(&versions, &matches);
    let edges = edges::compare(&versions, &blocks);
    let mut sides = [0, 1].map(|own| Changes {
        blocks: blocks::counterparts(&versions, &blocks, &matches, own),
        edges: edges[own].iter().map(|edge| edge.0).collect(),
        instructions: versions[own]
            .lines
            .iter()
            .map(|lines| vec![Counterpart { other: None, change: None }; lines.len()])
            .collect(),
        incoming: Vec::new(),
    });
    if before.graph().language == after.graph().language {
        contents::compare(&versions, &blocks, &matches, &mut sides);
    }
    for own in 0..2 {
        mark_holders(versions[own].view.graph(), own, &edges[own], &mut sides);
    }
    let mut comparison = Comparison::new(sides);
    if comparison.is_empty() {
        // Neither holes nor another language can show that nothing differs.
        comparison.summary = match versions.iter().any(Version::is_pattern) {
            _ if before.graph().language != after.graph().language => "The same blocks and edges",
            true => "The directives fit",
            false => "The lines that are shown fit",
        }
        .into();
    }
    comparison
}

impl Comparison {
    pub fn new(sides: [Changes; 2]) -> Comparison {
        Comparison { summary: summary(&sides), sides }
    }

    pub fn is_empty(&self) -> bool {
        self.sides.iter().flat_map(|side| &side.blocks).all(|block| block.change.is_none())
    }
}

/// A branch has changed if one of its edges has, and a block if anything in it has.
fn mark_holders(function: &Function, own: usize, edges: &edges::Judged, sides: &mut [Changes; 2]) {
    for (id, block) in function.blocks.iter_enumerated() {
        let Some(other) = sides[own].blocks[id].other else { continue };
        let mut differs = sides[own].instructions[id].iter().any(|it| it.change.is_some());
        differs |= sides[own].incoming.binary_search_by_key(&id, |((block, ..), _)| *block).is_ok();
        for &edge in block.successors.iter().filter(|&&edge| edges[edge].1) {
            differs = true;
            if let Some(at) = function.edges[edge].branch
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
