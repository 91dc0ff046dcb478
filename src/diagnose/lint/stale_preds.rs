//! `stale-preds`: a comment that lists other predecessors than the branches give.

use rustc_hash::FxHashSet;

use super::code::{self, Whole};
use super::test::Test;
use super::{Findings, Rule};
use crate::ir::{BlockId, Language};
use crate::text::{Diagnostic, Edit, Span};

pub fn check(test: &Test, findings: &mut Findings) {
    for whole in code::whole_functions(test) {
        findings.extend(whole.function.blocks.indices().filter_map(|block| check_comment(&whole, block)));
    }
}

fn check_comment(whole: &Whole, block: BlockId) -> Option<Diagnostic> {
    let comment = whole.function.blocks[block].predecessor_comment.as_ref()?;
    let names = comment.names.first()?.0.join(comment.names.last()?.0);
    // An entry with no label is named only in comments.
    let resolved = |&(name, block): &(Span, Option<BlockId>)| {
        block.or_else(|| (whole.source.slice(name) == whole.reference(BlockId::ENTRY)).then_some(BlockId::ENTRY))
    };
    let listed: Option<FxHashSet<BlockId>> = comment.names.iter().map(resolved).collect();
    let predecessors = whole.predecessors(block);
    if listed == Some(predecessors.iter().copied().collect()) {
        return None;
    }
    let actual = match predecessors[..] {
        [] => "nothing branches here".into(),
        _ => format!("this block is reached from {}", whole.listed(&mut predecessors.iter())),
    };
    let message = format!("the comment disagrees with the branches: {actual}");
    let finding = Diagnostic::new(Rule::StalePreds, comment.span, message);
    // MLIR's comment also counts the blocks.
    if predecessors.is_empty()
        || (whole.function.language == Language::Mlir && predecessors.len() != comment.names.len())
    {
        return Some(finding);
    }
    let right: Vec<String> = predecessors.iter().map(|&from| whole.reference(from)).collect();
    Some(finding.with_fix("List the real predecessors", vec![Edit::new(names, right.join(", "))]))
}
