//! `variable-crosses-label`: a value of one function is used in the next, where it holds only by chance.

use rustc_hash::FxHashSet;

use super::test::Test;
use super::{Findings, Rule};
use crate::text::{Diagnostic, holds};

pub fn check(test: &Test, findings: &mut Findings) {
    let (source, mut reported) = (test.source, FxHashSet::default());
    for capture in test.captures().iter().filter(|capture| !capture.later_uses.is_empty()) {
        let name = source.slice(capture.name);
        if is_local(capture.before(source), name, source.slice(capture.regex)) {
            let line = source.line_at(capture.piece.start).number;
            let message = format!(
                "`{name}` was captured on line {line}, under an earlier label; it holds here only if the name is the same"
            );
            let uses = capture.later_uses.iter().filter(|&&piece| reported.insert(piece));
            findings.extend(uses.map(|&piece| Diagnostic::new(Rule::VariableCrossesLabel, piece, &message)));
        }
    }
}

/// Whether a capture is of a value, a block or a register. A named type also starts with `%`.
fn is_local(before: &str, name: &str, regex: &str) -> bool {
    let start = regex.trim_start_matches(['(', '\\']);
    let has_sigil = before.ends_with(['%', '^']) || start.starts_with('%') || regex.starts_with("\\^");
    let register = start.trim_start_matches('$').strip_suffix("[0-9]+").unwrap_or_default();
    let is_register = (1..=4).contains(&register.len())
        && !register.contains(['#', '!', '@', '.'])
        && !before.ends_with(['#', '!', '@']);
    let is_type = ["STRUCT", "CLASS", "UNION", "TYPE"].iter().any(|kind| holds(name, kind)) || holds(regex, "struct");
    (has_sigil || is_register) && !is_type && !name.starts_with('$')
}
