//! Immediate dominators, by Lengauer and Tarjan's algorithm with path compression.
//!
//! The iterative algorithm that libraries offer is quadratic on a long chain of early exits, which
//! is a common shape in generated code. Each tree of the walk is a graph of its own: edges from
//! outside it do not count. Inside this module a block is known by its preorder number.

use index_vec::{IndexVec, index_vec};

use super::{Adjacency, Walk};
use crate::ir::BlockId;

pub fn immediate_dominators(
    predecessors: &Adjacency<BlockId>,
    walk: &Walk<BlockId>,
) -> IndexVec<BlockId, Option<BlockId>> {
    let count = walk.preorder.len();
    let mut forest = Forest::new(count);
    let mut waiting = vec![Vec::new(); count];
    let mut dominator = vec![0; count];
    for (number, &block) in walk.preorder.iter().enumerate().rev() {
        let Some(parent) = walk.parent(block).map(|parent| walk.number(parent)) else { continue };
        for &predecessor in predecessors.of(block).iter().filter(|&&before| walk.root(before) == walk.root(block)) {
            let least = forest.least_on_path(walk.number(predecessor));
            forest.semidominator[number] = forest.semidominator[number].min(forest.semidominator[least]);
        }
        waiting[forest.semidominator[number]].push(number);
        forest.ancestor[number] = Some(parent);
        for waiter in std::mem::take(&mut waiting[parent]) {
            let least = forest.least_on_path(waiter);
            dominator[waiter] = if forest.semidominator[least] < parent { least } else { parent };
        }
    }
    let mut result = index_vec![None; predecessors.nodes()];
    for number in (1..count).filter(|&number| walk.parent(walk.preorder[number]).is_some()) {
        if dominator[number] != forest.semidominator[number] {
            dominator[number] = dominator[dominator[number]];
        }
        result[walk.preorder[number]] = Some(walk.preorder[dominator[number]]);
    }
    result
}

/// The part of the depth-first tree that has been handled.
struct Forest {
    semidominator: Vec<usize>,
    ancestor: Vec<Option<usize>>,
    /// The block with the least semidominator on the way to `ancestor`.
    least: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    fn new(count: usize) -> Forest {
        let numbers: Vec<usize> = (0..count).collect();
        Forest { semidominator: numbers.clone(), ancestor: vec![None; count], least: numbers, path: Vec::new() }
    }

    /// The block with the least semidominator between `start` and its root, the root left out.
    fn least_on_path(&mut self, start: usize) -> usize {
        let mut node = start;
        while let Some(above) = self.ancestor[node].filter(|&above| self.ancestor[above].is_some()) {
            self.path.push((node, above));
            node = above;
        }
        while let Some((node, above)) = self.path.pop() {
            if self.semidominator[self.least[above]] < self.semidominator[self.least[node]] {
                self.least[node] = self.least[above];
            }
            self.ancestor[node] = self.ancestor[above];
        }
        self.least[start]
    }
}
