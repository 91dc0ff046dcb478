//! `phi-predecessors`: a phi whose operands are not one for each edge into its block.

use rustc_hash::FxHashSet;

use super::code::{self, Whole};
use super::test::Test;
use super::{Findings, Rule};
use crate::ir::{BlockId, Language, Phi};
use crate::text::Diagnostic;

pub fn check(test: &Test, findings: &mut Findings) {
    for whole in code::whole_functions(test) {
        for (id, block) in whole.function.blocks.iter_enumerated().filter(|(_, block)| !block.phis.is_empty()) {
            let (predecessors, edges) = (whole.predecessors(id), whole.sources[id].len());
            let phis = block.phis.iter().filter(|phi| phi.instruction.is_some());
            findings.extend(phis.filter_map(|phi| check_phi(&whole, phi, &predecessors, edges)));
        }
    }
}

fn check_phi(whole: &Whole, phi: &Phi, predecessors: &[BlockId], edges: usize) -> Option<Diagnostic> {
    let name = whole.source.slice(phi.name);
    let named: FxHashSet<BlockId> = phi.incoming.iter().filter_map(|operand| operand.block).collect();
    let with_edge: FxHashSet<BlockId> = phi.incoming.iter().filter_map(|it| it.edge.and(it.block)).collect();
    if let Some(operand) = phi.incoming.iter().find(|it| it.block.is_none_or(|block| !with_edge.contains(&block))) {
        let message = format!("this operand of `{name}` names a block that does not branch here");
        return Some(Diagnostic::new(Rule::PhiPredecessors, operand.span, message));
    }
    let message = if named.len() < predecessors.len() {
        let lacking = whole.listed(&mut predecessors.iter().filter(|from| !named.contains(from)));
        format!("`{name}` has no operand for {lacking}")
    } else if whole.function.language == Language::Llvm && phi.incoming.len() != edges {
        format!(
            "`{name}` needs an operand for each edge into its block, repeats included: {edges}, not {}",
            phi.incoming.len()
        )
    } else {
        return None;
    };
    Some(Diagnostic::new(Rule::PhiPredecessors, phi.name, message))
}
