//! `phi-predecessors`: a phi whose operands are not one for each edge into its block.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::code::{self, Whole};
use super::test::Test;
use super::{Findings, Rule};
use crate::ir::{BlockId, Language, Phi};
use crate::text::Diagnostic;

pub fn check(test: &Test, findings: &mut Findings) {
    for whole in code::whole_functions(test) {
        for (id, block) in whole.function.blocks.iter_enumerated().filter(|(_, block)| !block.phis.is_empty()) {
            let (sources, predecessors) = (whole.sources.of(id), LazyCell::new(|| whole.predecessors(id)));
            let phis = block.phis.iter().filter(|phi| phi.instruction.is_some() && !is_plainly_right(phi, sources));
            findings.extend(phis.filter_map(|phi| check_phi(&whole, phi, &predecessors, sources.len())));
        }
    }
}

/// Settles the usual phi, of a few operands, without making sets.
fn is_plainly_right(phi: &Phi, sources: &[BlockId]) -> bool {
    let is_named = |from: &BlockId| phi.incoming.iter().any(|operand| operand.block == Some(*from));
    let has_edges = phi.incoming.iter().all(|operand| operand.edge.and(operand.block).is_some());
    sources.len() <= 8 && phi.incoming.len() == sources.len() && has_edges && sources.iter().all(is_named)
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
