//! Names the part that each block plays in the graph's loops, and says which are unreachable.

use index_vec::IndexVec;

use crate::cfg::{Analysis, FunctionView};
use crate::ir::{BlockId, Evidence};

#[derive(Clone, Copy, Debug, Default)]
pub struct Roles {
    header: bool,
    latch: bool,
    exit: bool,
    pub irreducible: bool,
    pub unreachable: bool,
    pub inferred: bool,
}

impl Roles {
    pub fn all(view: FunctionView, analysis: &Analysis) -> IndexVec<BlockId, Roles> {
        let function = view.graph();
        let of = |block: BlockId| Roles {
            irreducible: analysis.irreducible_cycle(block).is_some(),
            unreachable: analysis.is_unreachable(block),
            inferred: function.blocks[block].evidence == Evidence::Inferred,
            ..Roles::default()
        };
        let mut roles: IndexVec<BlockId, _> = function.blocks.indices().map(of).collect();
        for each in analysis.loops() {
            roles[each.header].header = true;
            each.latches.iter().for_each(|&latch| roles[latch].latch = true);
            each.exits.iter().for_each(|&exit| roles[exit].exit = true);
        }
        roles
    }

    pub fn names(self) -> Vec<&'static str> {
        let all = [
            (self.inferred, "inferred"),
            (self.unreachable, "unreachable"),
            (self.irreducible, "irreducible"),
            (self.exit, "exit"),
            (self.header, "header"),
            (self.latch, "latch"),
        ];
        all.into_iter().filter(|role| role.0).map(|role| role.1).collect()
    }
}
