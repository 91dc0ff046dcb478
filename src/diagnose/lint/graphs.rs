//! `stale-preds`, `phi-predecessors` and `unknown-target`: code that disagrees with its own branches.
//!
//! Only whole functions are judged. A test that expects its tool to fail is invalid on purpose.

use rustc_hash::FxHashSet;

use super::Rule;
use super::test::Test;
use crate::ir::{BlockId, Evidence, Function, Language, Module, Origin, Phi};
use crate::text::{Diagnostic, Edit, Source, Span};

/// How many blocks a message names.
const MAX_NAMED: usize = 4;

pub fn check(test: &Test, module: &Module, findings: &mut Vec<Diagnostic>) {
    let expects_errors =
        |word: &str| word == "not" || word.ends_with("-diagnostics") || word.ends_with("disable-verify");
    if test.commands().flat_map(str::split_ascii_whitespace).any(expects_errors) {
        return;
    }
    let mut problems: Vec<u32> = module.problems.iter().map(|problem| problem.span.start).collect();
    problems.sort_unstable();
    let has_problem =
        |span: Span| problems.get(problems.partition_point(|&at| at < span.start)).is_some_and(|&at| span.contains(at));
    for function in module.functions.iter().filter(|it| it.origin == Origin::Code && it.language != Language::Assembly)
    {
        let is_missing = |block: BlockId| function.blocks[block].evidence == Evidence::Inferred;
        for target in function.edges.iter().filter(|edge| is_missing(edge.to)).filter_map(|edge| edge.target) {
            // The reader has no problem with a target that lies outside a fragment.
            if has_problem(target) {
                let message = format!("no block of this function is labelled `{}`", test.source.slice(target));
                findings.push(Diagnostic::new(Rule::UnknownTarget, target, message));
            }
        }
        if !has_problem(function.span) && !function.blocks.indices().any(is_missing) {
            Judge { source: test.source, function }.check(findings);
        }
    }
}

struct Judge<'a> {
    source: &'a Source<'a>,
    function: &'a Function,
}

impl Judge<'_> {
    fn check(&self, findings: &mut Vec<Diagnostic>) {
        let mut predecessors = index_vec::index_vec![Vec::new(); self.function.blocks.len()];
        for edge in &self.function.edges {
            predecessors[edge.to].push(edge.from);
        }
        for (id, predecessors) in predecessors.iter_mut_enumerated() {
            let (edges, mut known) = (predecessors.len(), FxHashSet::default());
            predecessors.retain(|&from| known.insert(from));
            findings.extend(self.check_comment(id, predecessors, &known));
            let phis = self.function.blocks[id].phis.iter().filter(|phi| phi.instruction.is_some());
            findings.extend(phis.filter_map(|phi| self.check_phi(phi, predecessors, edges)));
        }
    }

    fn check_comment(
        &self,
        block: BlockId,
        predecessors: &[BlockId],
        known: &FxHashSet<BlockId>,
    ) -> Option<Diagnostic> {
        let comment = self.function.blocks[block].predecessor_comment.as_ref()?;
        let names = comment.names.first()?.0.join(comment.names.last()?.0);
        // An entry with no label is named only in comments.
        let resolved = |&(name, block): &(Span, Option<BlockId>)| {
            block.or_else(|| (self.source.slice(name) == self.reference(BlockId::ENTRY)).then_some(BlockId::ENTRY))
        };
        let listed: Option<FxHashSet<BlockId>> = comment.names.iter().map(resolved).collect();
        if listed.as_ref() == Some(known) {
            return None;
        }
        let actual = match predecessors {
            [] => "nothing branches here".into(),
            _ => format!("this block is reached from {}", self.listed(&mut predecessors.iter())),
        };
        let message = format!("the comment disagrees with the branches: {actual}");
        let finding = Diagnostic::new(Rule::StalePreds, comment.span, message);
        // MLIR's comment also counts the blocks.
        if predecessors.is_empty()
            || (self.function.language == Language::Mlir && predecessors.len() != comment.names.len())
        {
            return Some(finding);
        }
        let right: Vec<String> = predecessors.iter().map(|&from| self.reference(from)).collect();
        Some(finding.with_fix("List the real predecessors", vec![Edit::new(names, right.join(", "))]))
    }

    fn check_phi(&self, phi: &Phi, predecessors: &[BlockId], edges: usize) -> Option<Diagnostic> {
        let name = self.source.slice(phi.name);
        let named: FxHashSet<BlockId> = phi.incoming.iter().filter_map(|operand| operand.block).collect();
        let with_edge: FxHashSet<BlockId> = phi.incoming.iter().filter_map(|it| it.edge.and(it.block)).collect();
        if let Some(operand) = phi.incoming.iter().find(|it| it.block.is_none_or(|block| !with_edge.contains(&block))) {
            let message = format!("this operand of `{name}` names a block that does not branch here");
            return Some(Diagnostic::new(Rule::PhiPredecessors, operand.span, message));
        }
        let message = if named.len() < predecessors.len() {
            let lacking = self.listed(&mut predecessors.iter().filter(|from| !named.contains(from)));
            format!("`{name}` has no operand for {lacking}")
        } else if self.function.language == Language::Llvm && phi.incoming.len() != edges {
            format!(
                "`{name}` needs an operand for each edge into its block, repeats included: {edges}, not {}",
                phi.incoming.len()
            )
        } else {
            return None;
        };
        Some(Diagnostic::new(Rule::PhiPredecessors, phi.name, message))
    }

    fn listed(&self, blocks: &mut dyn Iterator<Item = &BlockId>) -> String {
        let names: Vec<String> =
            (&mut *blocks).take(MAX_NAMED).map(|&id| format!("`{}`", self.reference(id))).collect();
        names.join(", ") + if blocks.next().is_some() { " and more" } else { "" }
    }

    /// The block as a branch would name it, with any quotes that its label has.
    fn reference(&self, id: BlockId) -> String {
        let block = &self.function.blocks[id];
        let label = block.label.map(|label| self.source.slice(label)).filter(|label| label.starts_with('"'));
        let sigil = if self.function.language == Language::Mlir { "" } else { "%" };
        format!("{sigil}{}", label.unwrap_or(&block.name))
    }
}
