//! Natural loops, and the cycles that are not natural loops. Blocks that the walk does not reach are in neither.
//!
//! Loops are found innermost first, by walking back from their latches. A finished loop then stands
//! as its header alone (Tarjan's union-find), so a deep nest costs no more than a shallow one.

use index_vec::{IndexVec, index_vec};

use super::{Adjacency, Walk};
use crate::ir::BlockId;

index_vec::define_index_type! { pub struct LoopId = u32; }

type ForBlocks<T> = IndexVec<BlockId, Option<T>>;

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
pub fn natural_loops(
    predecessors: &Adjacency<BlockId>,
    dominator_tree: &Walk<BlockId>,
) -> (IndexVec<LoopId, Loop>, ForBlocks<LoopId>) {
    let mut loops: IndexVec<LoopId, Loop> = IndexVec::new();
    let mut innermost: ForBlocks<LoopId> = index_vec![None; predecessors.nodes()];
    let mut merged_into: IndexVec<BlockId, BlockId> = innermost.indices().collect();
    for &header in &dominator_tree.postorder {
        let mut latches = predecessors.of(header).to_vec();
        latches.retain(|&latch| dominator_tree.is_ancestor(header, latch));
        latches.dedup();
        if latches.is_empty() {
            continue;
        }
        let id = Some(loops.next_idx());
        innermost[header] = id;
        let mut work = latches.clone();
        while let Some(block) = work.pop() {
            let block = representative(&mut merged_into, block);
            if block == header || dominator_tree.root(block) != dominator_tree.root(header) {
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
    for id in loops.indices().rev() {
        loops[id].depth += loops[id].parent.map_or(0, |parent| loops[parent].depth);
    }
    (loops, innermost)
}

fn representative(merged_into: &mut IndexVec<BlockId, BlockId>, mut block: BlockId) -> BlockId {
    while merged_into[block] != block {
        merged_into[block] = merged_into[merged_into[block]];
        block = merged_into[block];
    }
    block
}

/// For each block on a cycle that has no back edge, the first block of its strongly connected
/// component. This is the second half of Kosaraju's algorithm; `walk` is the first.
pub fn irreducible_cycles(
    predecessors: &Adjacency<BlockId>,
    walk: &Walk<BlockId>,
    dominator_tree: &Walk<BlockId>,
) -> ForBlocks<BlockId> {
    // Where the way in is not shown, a cycle may have a header after all.
    let is_reachable = |block| walk.root(block) == Some(BlockId::ENTRY);
    let mut cycle = index_vec![None; predecessors.nodes()];
    let mut seen = index_vec![false; predecessors.nodes()];
    let mut work = Vec::new();
    for &first in walk.postorder.iter().rev().filter(|block| is_reachable(**block)) {
        if !std::mem::replace(&mut seen[first], true) {
            work.push(first);
        }
        while let Some(block) = work.pop() {
            for &before in predecessors.of(block) {
                if !seen[before] && is_reachable(before) && !dominator_tree.is_ancestor(block, before) {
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
