//! Natural loops, and the cycles that are not natural loops. Unreachable blocks are in neither.
//!
//! Loops are found innermost first, by walking back from their latches. A finished loop then stands
//! as its header alone (Tarjan's union-find), so a deep nest costs no more than a shallow one.

use super::{Adjacency, Walk};
use crate::ir::BlockId;

/// An index into [`super::Analysis::loops`].
pub type LoopId = usize;

/// All the back edges to one header make one loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The blocks that branch back to the header, in the text's order.
    pub latches: Vec<BlockId>,
    /// The blocks outside the loop that its own blocks branch to, in the text's order. A branch out
    /// of several loops at once counts for the innermost.
    pub exits: Vec<BlockId>,
}

/// The loops, each before its parent and with no exits yet, and each block's innermost loop.
pub fn natural_loops(predecessors: &Adjacency, dominator_tree: &Walk) -> (Vec<Loop>, Vec<Option<LoopId>>) {
    let mut loops: Vec<Loop> = Vec::new();
    let mut innermost: Vec<Option<LoopId>> = vec![None; predecessors.nodes()];
    let mut merged_into: Vec<BlockId> = (0..predecessors.nodes()).collect();
    for &header in &dominator_tree.postorder {
        let mut latches = predecessors.of(header).to_vec();
        latches.retain(|&latch| dominator_tree.is_ancestor(header, latch));
        latches.dedup();
        if latches.is_empty() {
            continue;
        }
        let id = Some(loops.len());
        innermost[header] = id;
        let mut work = latches.clone();
        while let Some(block) = work.pop() {
            let block = representative(&mut merged_into, block);
            if block == header || !dominator_tree.reached(block) {
                continue;
            }
            merged_into[block] = header;
            match innermost[block] {
                Some(inner) => loops[inner].parent = id,
                None => innermost[block] = id,
            }
            work.extend(predecessors.of(block));
        }
        loops.push(Loop { header, parent: None, depth: 1, latches, exits: Vec::new() });
    }
    for id in (0..loops.len()).rev() {
        loops[id].depth += loops[id].parent.map_or(0, |parent| loops[parent].depth);
    }
    (loops, innermost)
}

fn representative(merged_into: &mut [BlockId], mut block: BlockId) -> BlockId {
    while merged_into[block] != block {
        merged_into[block] = merged_into[merged_into[block]];
        block = merged_into[block];
    }
    block
}

/// For each block on a cycle that has no back edge, the first block of its strongly connected
/// component. This is the second half of Kosaraju's algorithm; `walk` is the first.
pub fn irreducible_cycles(predecessors: &Adjacency, walk: &Walk, dominator_tree: &Walk) -> Vec<Option<BlockId>> {
    let mut cycle = vec![None; predecessors.nodes()];
    let mut seen = vec![false; predecessors.nodes()];
    let mut work = Vec::new();
    for &first in walk.postorder.iter().rev() {
        if !std::mem::replace(&mut seen[first], true) {
            work.push(first);
        }
        while let Some(block) = work.pop() {
            for &before in predecessors.of(block) {
                if !seen[before] && walk.reached(before) && !dominator_tree.is_ancestor(block, before) {
                    seen[before] = true;
                    cycle[before] = Some(first);
                    cycle[first] = Some(first);
                    work.push(before);
                }
            }
        }
    }
    cycle
}
