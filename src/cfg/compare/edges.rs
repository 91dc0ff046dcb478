//! Pairs and judges edges.

use index_vec::IndexVec;

use super::atoms::Version;
use super::pairing::{Pairing, key};
use super::{Change, Counterpart};
use crate::ir::{BlockId, EdgeId, Function};

/// A way through blocks that the other side lacks is followed for at most this many edges.
const LONGEST_DETOUR: usize = 64;

/// A side's edges, and for each whether it makes its source block differ.
pub type Judged = IndexVec<EdgeId, (Counterpart<EdgeId>, bool)>;

pub fn compare(versions: &[Version; 2], blocks: &Pairing<BlockId>) -> [Judged; 2] {
    let functions = versions.each_ref().map(|version| version.view.graph());
    let same_language = functions[0].language == functions[1].language;
    let mut pairing = Pairing::<EdgeId>::new(functions.map(|function| function.edges.len()));
    for with_label in [same_language, false] {
        pairing.pair_in_order(&|own, id| {
            let edge = &functions[own].edges[id];
            let ends = (blocks.id_before(own, edge.from)?, blocks.id_before(own, edge.to)?);
            Some(key(&(ends, if with_label { edge.label.as_str() } else { "" })))
        });
    }
    let judge = |own: usize, id: EdgeId| {
        let (edge, other) = (&functions[own].edges[id], pairing.other(own, id));
        if let Some(other_id) = other {
            let labels = [(own, id), (1 - own, other_id)].map(|(side, id)| stated_label(&versions[side], id));
            let differs = same_language && matches!(labels, [Some(a), Some(b)] if a != b);
            return (Counterpart { other, change: differs.then_some(Change::Changed) }, differs);
        }
        let is_open = edge.branch.is_none_or(|at| versions[own].lines[edge.from][at].is_confirmed);
        if versions[1 - own].is_partial || versions[own].is_partial && is_open {
            return (Counterpart { other, change: None }, false);
        }
        // Code generation merges and splits blocks freely, so only where an edge leads in the end counts.
        let is_kept = !same_language && leads_the_same_way(functions, blocks, own, id);
        let is_lone = !is_kept || blocks.other(own, edge.to).is_none();
        (Counterpart { other, change: is_lone.then_some(Change::ONLY_IN[own]) }, !is_kept)
    };
    [0, 1].map(|own| functions[own].edges.indices().map(|id| judge(own, id)).collect())
}

fn stated_label<'a>(version: &Version<'a>, edge: EdgeId) -> Option<&'a str> {
    let label = version.view.graph().edges[edge].label.as_str();
    let has_hole = version.is_pattern() && label.contains(['[', '{']);
    (!label.is_empty() && !has_hole).then_some(label)
}

/// Whether each paired block that the edge leads to is also led to by its source's counterpart.
fn leads_the_same_way(functions: [&Function; 2], blocks: &Pairing<BlockId>, own: usize, edge: EdgeId) -> bool {
    let Some(other) = blocks.other(own, functions[own].edges[edge].from) else { return false };
    let ends = |side: usize, first: &[EdgeId]| {
        let (function, mut ends) = (functions[side], Vec::<BlockId>::new());
        let mut edges: Vec<_> = first.iter().take(LONGEST_DETOUR).collect();
        for next in 0..LONGEST_DETOUR {
            let Some(to) = edges.get(next).map(|&&edge| function.edges[edge].to) else { break };
            match blocks.id_before(side, to) {
                Some(end) => ends.push(end),
                None => edges.extend(function.blocks[to].successors.iter().take(LONGEST_DETOUR)),
            }
        }
        ends
    };
    let theirs = ends(1 - own, &functions[1 - own].blocks[other].successors);
    ends(own, &[edge]).iter().all(|end| theirs.contains(end))
}
