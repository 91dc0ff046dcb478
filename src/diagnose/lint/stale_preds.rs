//! `stale-preds`: a comment that lists other predecessors than the branches give.

use rustc_hash::FxHashSet;

use super::code::{self, Whole};
use super::test::Test;
use super::{Findings, Rule};
use crate::ir::{BlockId, Language};
use crate::text::{Diagnostic, Edit, Span};

pub fn check(test: &Test, findings: &mut Findings) {
    for whole in code::whole_functions(test) {
        let check = |block| check_comment(&whole, block).or_else(|| check_denial(&whole, block));
        findings.extend(whole.function.blocks.indices().filter_map(check));
    }
}

/// What the printers write after the label of a block that nothing reaches.
fn check_denial(whole: &Whole, block: BlockId) -> Option<Diagnostic> {
    let is_mlir = whole.function.language == Language::Mlir;
    let denial = if is_mlir { "// no predecessors" } else { "; No predecessors!" };
    let line = whole.source.line_at(whole.function.blocks[block].label?.start).span;
    let before = whole.source.slice(line).trim_ascii_end().strip_suffix(denial)?;
    let start = line.range().start + before.len();
    let (span, predecessors) = (Span::new(start, start + denial.len()), whole.predecessors(block));
    let opening = match predecessors.len() {
        0 => return None,
        1 if is_mlir => "// pred: ".into(),
        count if is_mlir => format!("// {count} preds: "),
        _ => "; preds = ".to_owned(),
    };
    Some(with_fix(disagreement(whole, span, &predecessors), whole, span, opening, &predecessors))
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
    let finding = disagreement(whole, comment.span, &predecessors);
    // MLIR's comment also counts the blocks.
    let is_miscounted = whole.function.language == Language::Mlir && predecessors.len() != comment.names.len();
    if predecessors.is_empty() || is_miscounted {
        return Some(finding);
    }
    Some(with_fix(finding, whole, names, String::new(), &predecessors))
}

fn disagreement(whole: &Whole, comment: Span, predecessors: &[BlockId]) -> Diagnostic {
    let actual = match predecessors {
        [] => "nothing branches here".into(),
        _ => format!("this block is reached from {}", whole.listed(&mut predecessors.iter())),
    };
    Diagnostic::new(Rule::StalePreds, comment, format!("the comment disagrees with the branches: {actual}"))
}

fn with_fix(finding: Diagnostic, whole: &Whole, span: Span, opening: String, predecessors: &[BlockId]) -> Diagnostic {
    let names: Vec<String> = predecessors.iter().map(|&from| whole.reference(from)).collect();
    finding.with_fix("List the real predecessors", vec![Edit::new(span, opening + &names.join(", "))])
}
