//! Graphs for tests: given by their edges, or random from a seed.

use index_vec::IndexVec;

use crate::ir::{Block, BlockId, Coverage, Edge, Evidence, Function, Language, Origin};
use crate::text::Span;

/// A function with empty blocks named `b0`, `b1` and so on.
pub fn function_of(blocks: usize, edges: &[(usize, usize)]) -> Function {
    let mut blocks: IndexVec<BlockId, _> =
        (0..blocks).map(|id| Block { name: format!("b{id}"), ..Block::default() }).collect();
    let mut edge = |(id, &(from, to)): (usize, &(usize, usize))| {
        let (from, to) = (BlockId::new(from), BlockId::new(to));
        blocks[from].successors.push(id.into());
        Edge { from, to, label: String::new(), evidence: Evidence::Stated, branch: None, target: None }
    };
    let edges = edges.iter().enumerate().map(&mut edge).collect();
    let (language, origin) = (Language::Llvm, Origin::Code);
    Function {
        name: "f".into(),
        language,
        origin,
        coverage: Coverage::Whole,
        span: Span::default(),
        parent: None,
        blocks,
        edges,
    }
}

/// A linear congruential generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    /// Mostly short forward edges, as in code, with switches, repeats, cycles and dead blocks.
    pub fn function(&mut self, most_blocks: usize) -> Function {
        let count = 1 + self.below(most_blocks);
        let mut edges = Vec::new();
        for from in 0..count {
            for _ in 0..[0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 7][self.below(11)] {
                let to = match self.below(6) {
                    0 => self.below(count),
                    1 => from.saturating_sub(self.below(4)),
                    _ => (from + 1 + self.below(3)).min(count - 1),
                };
                edges.push((from, to));
            }
        }
        function_of(count, &edges)
    }
}
