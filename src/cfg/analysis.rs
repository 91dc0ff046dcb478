//! The facts about one graph that depend on its edges alone. Every question takes constant time.
//!
//! An excerpt may leave out the way to a block, so there the parts that the entry does not reach are
//! searched for loops too, each from a root of its own. Nothing is said of what dominates them.

use index_vec::IndexVec;

use super::dominators::immediate_dominators;
use super::loops::{irreducible_cycles, natural_loops};
use super::{Adjacency, Loop, LoopId, Walk};
use crate::ir::{BlockId, Coverage, Edge, Function};

#[derive(Clone, Debug)]
pub struct Analysis {
    coverage: Coverage,
    predecessors: Adjacency<BlockId>,
    dominator_tree: Walk<BlockId>,
    loops: IndexVec<LoopId, Loop>,
    loop_tree: Walk<LoopId>,
    innermost: IndexVec<BlockId, Option<LoopId>>,
    cycle: IndexVec<BlockId, Option<BlockId>>,
}

impl Analysis {
    pub fn new(function: &Function) -> Analysis {
        let count = function.blocks.len();
        let successors = Adjacency::new(count, function.edges.iter().map(|edge| (edge.from, edge.to)));
        let reversed = function.blocks.indices().flat_map(|from| successors.of(from).iter().map(move |&to| (to, from)));
        let predecessors = Adjacency::new(count, reversed);
        let (coverage, mut roots) = (function.coverage, vec![BlockId::ENTRY]);
        if coverage == Coverage::Excerpt {
            roots.extend(function.blocks.indices().filter(|&block| predecessors.of(block).is_empty()));
            roots.extend(function.blocks.indices());
        }
        let walk = Walk::new(&successors, &roots);
        roots.retain(|&root| walk.root(root) == Some(root));
        let dominator_tree = Walk::of_forest(&immediate_dominators(&predecessors, &walk).raw, &roots);
        let cycle = irreducible_cycles(&predecessors, &walk, &dominator_tree);
        let (loops, innermost) = natural_loops(&predecessors, &dominator_tree);
        let parents: Vec<_> = loops.iter().map(|each| each.parent).collect();
        let outermost: Vec<_> = loops.indices().filter(|&id| loops[id].parent.is_none()).collect();
        let loop_tree = Walk::of_forest(&parents, &outermost);
        let mut analysis = Analysis { coverage, predecessors, dominator_tree, loops, loop_tree, innermost, cycle };
        analysis.find_exits();
        analysis
    }

    fn find_exits(&mut self) {
        for to in self.innermost.indices() {
            for &from in self.predecessors.of(to) {
                if let Some(left) = self.loop_left(from, to)
                    && self.loops[left].exits.last() != Some(&to)
                {
                    self.loops[left].exits.push(to);
                }
            }
        }
    }

    /// In the text's order, once for each edge.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.of(block)
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn idom(&self, block: BlockId) -> Option<BlockId> {
        self.dominator_tree.parent(block).filter(|_| self.is_reachable(block))
    }

    /// The dominator tree from the entry and, in an excerpt, those from the other roots.
    pub fn dominator_forest(&self) -> &Walk<BlockId> {
        &self.dominator_tree
    }

    /// A reachable block dominates itself. An unreachable one neither dominates nor is dominated.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.is_reachable(block) && self.dominator_tree.is_ancestor(dominator, block)
    }

    /// Whether the text shows a way to it from the entry.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.dominator_tree.root(block) == Some(BlockId::ENTRY)
    }

    /// Whether it is certain that there is none.
    pub fn is_unreachable(&self, block: BlockId) -> bool {
        self.coverage == Coverage::Whole && !self.is_reachable(block)
    }

    /// Each comes before its parent.
    pub fn loops(&self) -> &IndexVec<LoopId, Loop> {
        &self.loops
    }

    /// The innermost loop that holds the block.
    pub fn loop_of(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }

    pub fn loop_depth(&self, block: BlockId) -> u32 {
        self.loop_of(block).map_or(0, |id| self.loops[id].depth)
    }

    /// The innermost loop that a branch between these blocks leaves.
    pub fn loop_left(&self, from: BlockId, to: BlockId) -> Option<LoopId> {
        self.loop_of(from).filter(|&id| !self.loop_of(to).is_some_and(|inner| self.loop_tree.is_ancestor(id, inner)))
    }

    /// Whether the edge goes from a latch to its header.
    pub fn is_back_edge(&self, edge: &Edge) -> bool {
        self.dominator_tree.is_ancestor(edge.to, edge.from)
    }

    /// The irreducible cycle that the block lies on, known by one of its blocks.
    pub fn irreducible_cycle(&self, block: BlockId) -> Option<BlockId> {
        self.cycle[block]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cfg::random::{Random, function_of};

    /// The blocks that `start` reaches in one step or more, along the edges that are allowed.
    fn reached_from(function: &Function, start: BlockId, allowed: impl Fn(&Edge) -> bool) -> IndexVec<BlockId, bool> {
        let mut reached = index_vec::index_vec![false; function.blocks.len()];
        while let Some(edge) =
            function.edges.iter().find(|e| (e.from == start || reached[e.from]) && !reached[e.to] && allowed(e))
        {
            reached[edge.to] = true;
        }
        reached
    }

    fn dominates_slowly(function: &Function, dominator: BlockId, block: BlockId) -> bool {
        let reachable = block == 0 || reached_from(function, BlockId::ENTRY, |_| true)[block];
        let avoidable = block == 0 || reached_from(function, BlockId::ENTRY, |edge| edge.from != dominator)[block];
        reachable && (dominator == block || !avoidable)
    }

    #[test]
    fn dominators_agree_with_their_definition() {
        for seed in 0..300 {
            let function = Random::new(seed).function(14);
            let analysis = Analysis::new(&function);
            for a in function.blocks.indices() {
                for b in function.blocks.indices() {
                    assert_eq!(analysis.dominates(a, b), dominates_slowly(&function, a, b), "seed {seed}: {a}, {b}");
                }
            }
        }
    }

    #[test]
    fn loops_and_cycles_agree_with_their_definitions() {
        for seed in 0..300 {
            let function = Random::new(seed).function(14);
            let analysis = Analysis::new(&function);
            let back_edges: Vec<_> = function.edges.iter().filter(|edge| analysis.is_back_edge(edge)).collect();
            for block in function.blocks.indices() {
                let holds = |header: BlockId| {
                    let reached = reached_from(&function, block, |edge| edge.from != header);
                    let leads_to = |latch: BlockId| latch != header && (latch == block || reached[latch]);
                    let closes = |edge: &&Edge| block == header || leads_to(edge.from);
                    analysis.is_reachable(block) && back_edges.iter().filter(|edge| edge.to == header).any(closes)
                };
                let depth = function.blocks.indices().filter(|&header| holds(header)).count();
                assert_eq!(analysis.loop_depth(block) as usize, depth, "seed {seed}: {block}");
                let cyclic = reached_from(&function, block, |edge| !analysis.is_back_edge(edge))[block];
                let irreducible = cyclic && analysis.is_reachable(block);
                assert_eq!(analysis.irreducible_cycle(block).is_some(), irreducible, "seed {seed}: {block}");
            }
        }
    }

    #[test]
    fn a_loop_knows_its_latches_and_exits() {
        let analysis = Analysis::new(&function_of(6, &[(0, 1), (1, 2), (1, 5), (2, 1), (2, 3), (3, 1), (3, 4)]));
        let [Loop { header, parent: None, depth: 1, latches, exits }] = &analysis.loops().raw[..] else { panic!() };
        assert!(*header == 1 && *latches == [2, 3] && *exits == [4, 5], "{:?}", analysis.loops());
    }

    #[test]
    fn a_long_chain_of_early_exits_needs_no_deep_stack() {
        let last = 100_000;
        let edges: Vec<_> = (0..last).flat_map(|block| [(block, block + 1), (block, last)]).collect();
        let analysis = Analysis::new(&function_of(last + 1, &edges));
        assert_eq!([last - 1, last].map(|block| analysis.idom(block.into()).unwrap()), [last - 2, 0]);
    }

    #[test]
    fn loops_nest_two_thousand_deep() {
        let forward = (0..4000).map(|block| (block, block + 1));
        let edges: Vec<_> = forward.chain((1..=2000).map(|header| (4001 - header, header))).collect();
        assert_eq!(Analysis::new(&function_of(4001, &edges)).loop_depth(2000.into()), 2000);
    }
}
